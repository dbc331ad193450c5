"""Run a command; print its seconds and the peak megabytes of its largest process.

This is a small process of its own, since on Linux a child's peak starts at its parent's size.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    began = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))
    sys.exit(status)
