"""Runs a command, then prints its peak megabytes. A small go-between is needed, because a process
inherits the peak of the one that starts it."""

import resource
import subprocess
import sys

subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (2**20 if sys.platform == "darwin" else 2**10))
