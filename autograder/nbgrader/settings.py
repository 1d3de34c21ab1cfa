"""Our settings in nbgrader_config.py."""

from traitlets import Bool, Integer, List, Unicode
from traitlets.config import LoggingConfigurable


class Sigmagrade(LoggingConfigurable):
    """Set as `c.Sigmagrade.NAME`."""

    jobs = Integer(None, min=1, allow_none=True, help="Submissions at a time.").tag(config=True)
    sandbox = Bool(True, help="If false, student code runs with your own rights.").tag(config=True)
    readable = List(Unicode(), help="More that the kernels of ordinary notebooks may read.").tag(config=True)
    writable = List(Unicode(), help="More that they may write, and so share.").tag(config=True)
