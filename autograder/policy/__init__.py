"""The rules by which the engine's results become the grade that counts. They read and write nothing."""
