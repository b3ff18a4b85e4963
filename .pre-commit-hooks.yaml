- id: meshwright
  name: meshwright
  description: Checks the receptor configurations, pod specs and inventories of an AWX mesh.
  entry: meshwright check
  language: node
  language_version: system
  # A change to one file can break another, and so can deleting one.
  pass_filenames: false
  always_run: true
