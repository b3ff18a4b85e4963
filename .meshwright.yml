# The test cases are other workspaces, full of faults. They must not mix with examples/.
ignore:
  - /test/
