"""Use a command in a terminal: converse.py COMMAND WORDS KEYS [WORDS KEYS]...

It waits for each WORDS to show and then presses its KEYS. The command must then end well.
"""

import os
import pty
import re
import select
import signal
import sys
import termios
from contextlib import suppress

PATIENCE_SECONDS = 60

command, *script = sys.argv[1:]
process, terminal = pty.fork()
if not process:
    termios.tcsetwinsize(0, (24, 80))
    os.execvpe("sh", ["sh", "-c", command], os.environ | {"TERM": "xterm-256color"})

shown = b""
with suppress(OSError):  # which is how a terminal says that its command has ended
    while select.select([terminal], [], [], PATIENCE_SECONDS)[0]:
        shown += os.read(terminal, 1 << 16)
        if script and script[0].encode() in re.sub(rb"\x1b\[[\d;]*m", b"", shown):
            os.write(terminal, script[1].encode())
            shown, script = b"", script[2:]
    os.killpg(process, signal.SIGKILL)
if os.waitpid(process, 0)[1] or script:
    sys.exit(f"{command}: it failed, with {script[:1]} still to come:\n{shown.decode()}")
