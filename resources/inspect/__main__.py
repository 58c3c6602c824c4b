import sys

from envstudio_inspect.driver import main

sys.exit(main())
