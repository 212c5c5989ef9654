"""Says where the `clprim` command comes from."""

import sys

if __name__ == "__main__":
    print(
        "The clprim command is not part of the Python package. In a clone of clprim, run\n"
        "    ./run build && sudo cmake --install build\n"
        "or use it in place, as ./run COMMAND.",
        file=sys.stderr,
    )
    sys.exit(2)
