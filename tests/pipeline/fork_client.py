"""`fork_client.py ADDRESS WORDS` has `fork_server.py` do as `python WORDS` does."""

import json
import os
import socket
import sys

KILLED = 137  # as a shell reports it

with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(sys.argv[1])
    socket.send_fds(connection, [b" "], [0, 1, 2])
    request = [os.path.realpath("."), dict(os.environ), sys.argv[2:]]
    connection.sendall(json.dumps(request).encode())
    connection.shutdown(socket.SHUT_WR)
    sys.exit(next(iter(connection.recv(1)), KILLED))
