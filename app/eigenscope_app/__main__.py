import sys

from eigenscope_app.main import main

if __name__ == "__main__":
    sys.exit(main())
