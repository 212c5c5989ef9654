#include "verify/ir/specialise.hpp"

namespace clprim::verify {
namespace {

std::vector<Range> ranges_at_launch(const Program& program) {
    std::vector<Range> ranges;
    ranges.reserve(program.widths.size());
    for (const unsigned width : program.widths) ranges.push_back(Range::any(width));
    for (const auto& [id, bits] : program.constants) ranges[id] = Range::of(bits);
    for (const Argument& argument : program.arguments) ranges[argument.value] = argument.range;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        ranges[program.local_id[axis]] = {0, program.shape.local[axis] - 1};
        ranges[program.group_id[axis]] = {0, program.shape.groups[axis] - 1};
    }
    return ranges;
}

/// True if the instruction is no longer needed.
bool fold_instruction(Instruction& instruction, Program& program, std::vector<Range>& ranges) {
    const auto [a, b, c] = instruction.operands;
    if (instruction.action == Action::unmodelled) return ranges[a].high == 0;
    std::erase_if(instruction.objects,
                  [&](Index object) { return !ranges[instruction.object].contains(object); });
    if (instruction.action != Action::compute) return false;
    const Range range = compute(instruction.operation, ranges[a], ranges[b], ranges[c]);
    ranges[instruction.result] = range;
    if (range.exact()) program.constants.emplace_back(instruction.result, range.low);
    return range.exact();
}

}  // namespace

const Instruction* find_loop_test(const Program& program, const Loop& loop) {
    const Block& header = program.blocks[loop.header];
    if (header.edges.size() != 2 || header.edges[1].target < loop.end) return nullptr;
    for (const Instruction& test : header.instructions) {
        if (test.result != header.edges[0].condition || test.operation.op != Op::less) continue;
        for (const Phi& phi : header.phis) {
            if (phi.result == test.operands[0]) return &test;
        }
    }
    return nullptr;
}

std::vector<Range> fold_constants(Program& program) {
    std::vector<Register> narrowed;
    std::vector<Range> ranges = ranges_at_launch(program);
    std::vector<bool> is_reached(program.blocks.size());
    is_reached[0] = true;
    for (Index index = 0; index < program.blocks.size(); ++index) {
        Block& block = program.blocks[index];
        std::vector<Instruction> kept;
        for (Instruction& each : block.instructions) {
            if (is_reached[index] && !fold_instruction(each, program, ranges))
                kept.push_back(std::move(each));
        }
        block.instructions = std::move(kept);
        for (const Edge& edge : block.edges) {
            if (!is_reached[index] || ranges[edge.condition].high == 0) continue;
            const Block& target = program.blocks[edge.target];
            for (std::size_t at = 0; at < edge.values.size() && !target.heads; ++at) {
                Range& merged = ranges[target.phis[at].result];
                const Range value = ranges[edge.values[at]];
                merged = is_reached[edge.target] ? hull(merged, value) : value;
            }
            is_reached[edge.target] = true;
        }
        const Instruction* test =
            block.heads ? find_loop_test(program, program.loops[*block.heads]) : nullptr;
        if (test == nullptr) continue;
        // After the header, only the loop's body uses the counter.
        ranges[narrowed.emplace_back(test->operands[0])].high = ranges[test->operands[1]].high - 1;
    }
    for (const Register counter : narrowed) ranges[counter] = Range::any(program.widths[counter]);
    return ranges;
}

}  // namespace clprim::verify
