"""Round trips by file: a download from Moodle, Canvas or ILIAS in, and what it takes back out; Gradescope."""
