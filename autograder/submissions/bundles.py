"""Takes out the cell with which a self-contained notebook unpacks itself. It is large, and no code of the student's."""

import re

BUNDLE_NAME = "_set_up_this_notebook"
_CONTENT = re.compile(rb"(?<=ZipFile\(io\.BytesIO\(base64\.b64decode\()(\\?[\"'])[A-Za-z0-9+/=]{1000,}+")
_CALL = re.compile(rb"(?<!def )%s\(\)" % BUNDLE_NAME.encode())


def without_bundle(content: bytes) -> bytes:
    """For a notebook, or a script that was exported from one. Every line keeps its number."""
    return _CALL.sub(b"pass", _CONTENT.sub(rb"\1", content)) if BUNDLE_NAME.encode() in content else content
