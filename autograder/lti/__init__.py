"""`autograder serve`: an LTI 1.3 tool over the engine. See docs/lti.md.

Modules that use the database can be imported only after `site.open_site`.
"""
