// Runs Clang, and brings a kernel into the form that Lowering takes. Nothing is optimised, as that
// would add or remove accesses and erase stubs.

#include "verify/front/module.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <cmath>

#include "base/files.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "verify/front/llvm/lowering.hpp"

namespace clprim::verify {
namespace {

constexpr std::string_view annotations_header =
#include "annotations.inc"
    ;

class WorkFolder {
public:
    WorkFolder() {
        llvm::SmallString<128> made;
        if (const auto error = llvm::sys::fs::createUniqueDirectory("clprim-verify", made)) {
            fail(Status::invalid_file, "cannot make a temporary folder: ", error.message());
        }
        path_ = made.str().str();
    }
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::string file(std::string_view name) const { return concat(path_, '/', name); }
    std::string write(std::string_view name, std::string_view contents) const {
        if (!replace_file(file(name), contents))
            fail(Status::invalid_file, "cannot write in ", path_);
        return file(name);
    }

private:
    std::string path_;
};

std::vector<std::string> clang_arguments(const Source& source, const WorkFolder& folder) {
    std::vector<std::string> words = {
        clang_path(), "-x", "cl", "-cl-std=" + source.standard, "-target",
        source.address_bits == 32 ? "spir" : "spir64", "-O0", "-g", "-w", "-Xclang",
        "-disable-llvm-passes", "-fno-discard-value-names", "-fdebug-compilation-dir=.",
        "-fno-crash-diagnostics",
        // Without this an `inline` helper has no body.
        "-fgnu89-inline", "-D__CLPRIM_VERIFY__", "-I" + folder.file(""), "-include",
        folder.write("clprim/verify_annotations.h", annotations_header), "-emit-llvm", "-c", "-o",
        folder.file("module.bc")};
    for (const std::string& define : source.defines) words.push_back("-D" + define);
    for (const std::string& include : source.include_folders) words.push_back("-I" + include);
    if (source.text) {
        const std::string marker = concat("#line 1 \"", source.name, "\"\n");
        words.push_back(folder.write("source.cl", marker + *source.text));
    } else {
        words.push_back(source.name.find_first_of("-@") == 0 ? "./" + source.name : source.name);
    }
    return words;
}

std::unique_ptr<llvm::Module> run_clang(const Source& source, llvm::LLVMContext& context,
                                        const Deadline& deadline) {
    constexpr unsigned memory_limit_mb = 4096;
    const WorkFolder folder;
    const std::vector<std::string> words = clang_arguments(source, folder);
    const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
    const std::string log = folder.file("log");
    const auto seconds = static_cast<unsigned>(std::ceil(std::max(deadline.seconds_left(), 1.0)));
    std::string problem;
    const int status = llvm::sys::ExecuteAndWait(
        words[0], arguments, {}, {llvm::StringRef(), llvm::StringRef(log), llvm::StringRef(log)},
        source.is_trusted ? 0 : seconds, source.is_trusted ? 0 : memory_limit_mb, &problem);
    if (status < 0) deadline.check();
    if (status == -1) {
        fail(Status::unsupported, "cannot run ", printable(words[0]),
             "; install it, or name Clang in CLPRIM_CLANG");
    }
    if (status != 0) {
        fail(Status::build_failed, printable(source.name), " does not compile\n",
             read_small_file(log, 1 << 24).value_or(""), problem);
    }
    llvm::SMDiagnostic diagnostic;
    auto module = llvm::parseIRFile(folder.file("module.bc"), diagnostic, context);
    if (!module) {
        fail(Status::unsupported, "cannot read what ", printable(words[0]),
             " wrote: ", diagnostic.getMessage().str());
    }
    return module;
}

std::vector<llvm::CallInst*> helper_calls(llvm::Function& function) {
    std::vector<llvm::CallInst*> calls;
    for (llvm::BasicBlock& block : function) {
        for (llvm::Instruction& instruction : block) {
            auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
            if (callee != nullptr && !callee->isDeclaration()) calls.push_back(call);
        }
    }
    return calls;
}

std::vector<llvm::AllocaInst*> promotable_variables(llvm::Function& function) {
    std::vector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
        auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        if (variable != nullptr && llvm::isAllocaPromotable(variable))
            variables.push_back(variable);
    }
    return variables;
}

/// Or promotion would give an uninitialised variable whatever value suits it.
void start_variables_arbitrary(llvm::Function& function) {
    std::vector<llvm::AllocaInst*> variables;
    llvm::Instruction* first = &function.getEntryBlock().front();
    for (; llvm::isa<llvm::AllocaInst>(first); first = first->getNextNode()) {
        variables.push_back(llvm::cast<llvm::AllocaInst>(first));
    }
    for (llvm::AllocaInst* variable : variables) {
        llvm::Type* type = variable->getAllocatedType();
        if (type->isAggregateType()) continue;
        auto* anything = new llvm::FreezeInst(llvm::UndefValue::get(type), "", first);
        new llvm::StoreInst(anything, variable, first);
    }
}

}  // namespace

struct Module::State {
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> module;
    std::map<std::string, Program> programs;
    /// The functions whose calls have been inlined, each with the first stub in or under it.
    std::map<llvm::Function*, std::optional<Finding>> flattened;

    std::optional<Finding> flatten(llvm::Function& function, std::vector<llvm::Function*> callers) {
        constexpr unsigned instruction_limit = 1'000'000;
        if (flattened.contains(&function)) return flattened.at(&function);
        std::optional<Finding> stub = find_stubbed_loop(function);
        callers.push_back(&function);
        llvm::EliminateUnreachableBlocks(function);
        std::size_t size = 0;
        for (llvm::CallInst* call : helper_calls(function)) {
            llvm::Function* callee = call->getCalledFunction();
            if (llvm::is_contained(callers, callee)) {
                throw Undecided{"recursion is not modelled", location_of(call->getDebugLoc())};
            }
            const auto inner = flatten(*callee, callers);
            if (!stub) stub = inner;
            size += callee->getInstructionCount();
            if (size > instruction_limit) throw Undecided{"the kernel is too large"};
        }
        start_variables_arbitrary(function);
        for (llvm::CallInst* call : helper_calls(function)) {
            llvm::InlineFunctionInfo information;
#if LLVM_VERSION_MAJOR >= 16
            llvm::InlineFunction(*call, information, false, nullptr, false);
#else
            llvm::InlineFunction(*call, information, nullptr, false);
#endif
        }
        return flattened[&function] = stub;
    }
};

std::string clang_path() {
    const std::string name = environment("CLPRIM_CLANG").value_or(CLPRIM_CLANG);
    const auto found = llvm::sys::findProgramByName(name);
    return found ? *found : name;
}

Module::Module(const Source& source, const Deadline& deadline) : state_(std::make_unique<State>()) {
    state_->module = run_clang(source, state_->context, deadline);
}

Module::~Module() = default;

std::vector<std::string> Module::kernels() const {
    std::vector<std::string> names;
    for (const llvm::Function& function : *state_->module) {
        if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.empty()) {
            names.push_back(function.getName().str());
        }
    }
    return names;
}

std::set<std::string> Module::files() const {
    std::set<std::string> names;
    for (const llvm::Function& function : *state_->module) {
        if (const auto* debug = function.getSubprogram()) names.insert(debug->getFilename().str());
    }
    return names;
}

std::vector<Parameter> Module::parameters(const std::string& kernel) const {
    return parameters_of(*state_->module->getFunction(kernel));
}

const Program& Module::lower(const std::string& kernel) {
    if (state_->programs.contains(kernel)) return state_->programs.at(kernel);
    llvm::Function& function = *state_->module->getFunction(kernel);
    Program program{.name = kernel, .stub = state_->flatten(function, {})};
    llvm::EliminateUnreachableBlocks(function);
    llvm::DominatorTree dominators(function);
    // Promoting a pointer can free the variable that it pointed to.
    for (auto variables = promotable_variables(function); !variables.empty();
         variables = promotable_variables(function)) {
        llvm::PromoteMemToReg(variables, dominators);
    }
    const llvm::LoopInfo loops(dominators);
    for (llvm::Loop* loop : loops) llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);
    Lowering(function, program).run();
    return state_->programs[kernel] = std::move(program);
}

}  // namespace clprim::verify
