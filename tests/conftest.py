import os

from command_line import ROOT

# Processes that tests start must run this checkout, from whatever folder.
os.environ["PYTHONPATH"] = str(ROOT)
