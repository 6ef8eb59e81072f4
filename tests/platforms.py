"""Marks for tests that need what only some systems have."""

import sys

import pytest

WINDOWS = sys.platform == "win32"

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="This needs Linux")
needs_posix = pytest.mark.skipif(WINDOWS, reason="Windows has no such files or signals")
needs_loopback_range = pytest.mark.skipif(
    sys.platform == "darwin", reason="On macOS, 127.0.0.1 is the only loopback address"
)
