import sys

from efviz.cli import main

sys.exit(main())
