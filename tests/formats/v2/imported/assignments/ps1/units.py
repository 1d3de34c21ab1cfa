def to_cm(metres):
    return 100 * metres
