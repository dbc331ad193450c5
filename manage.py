#!/usr/bin/env python
from similarity_lab.cli import main

if __name__ == "__main__":
    main()
