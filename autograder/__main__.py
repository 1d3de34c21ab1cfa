"""`python -m autograder`, for where the command is not on the PATH."""

from autograder.cli import main

if __name__ == "__main__":
    main(prog_name="autograder")
