"""Tests an assignment's checks before they are released. See docs/verify.md."""
