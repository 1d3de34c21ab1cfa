# These notebooks come from nbgrader. This file says how they are released.
version: 1
code_stub: 'pass  # Ihr Code'
text_stub: YOUR ANSWER HERE
solution:
- ANFANG
- ENDE
hidden_tests:
- BEGIN HIDDEN TESTS
- END HIDDEN TESTS
mark_scheme:
- BEGIN MARK SCHEME
- END MARK SCHEME
header: _header.ipynb
footer: ''
