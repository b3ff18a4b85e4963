---
receptor_install_method: release
receptor_github_release: v1.5.1
receptor_listener: true
receptor_protocol: tcp
receptor_port: 27199
receptor_work_commands:
  ansible-runner:
    command: ansible-runner
    params: worker
    allowruntimeparams: true
    verifysignature: true
receptor_verify: true
