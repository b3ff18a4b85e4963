/** Why a place is left to the user. An editor lists the places under these. */
export const REASONS = {
  value: "This value may be used as the group's name.",
  expression: "This name in Jinja may be compared with the group's.",
  command: 'This text may select or define the group.',
  path: "This path may lead to the group's variables, which move.",
  host: 'A host has the same name.',
  anchor: 'A YAML anchor lends this text to another place.',
  unknownFile: 'Meshwright does not know how this text is used.',
  computed: 'Check by hand: a name that is put together or matched here may be the group.',
  escaped: 'Check by hand: the name is written here with escapes.',
  leak: 'Check by hand: group names may choose a file here, and one is named after the group.',
  dynamic: 'Check by hand: this dynamic or encrypted inventory may have the group too.',
  vendored: 'Check by hand: this installed role or playbook uses the group.',
  newName: 'Check by hand: this uses the new name already, and will now find the group.',
} as const;
