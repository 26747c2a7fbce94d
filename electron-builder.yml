appId: app.jefe.Jefe
artifactName: ${productName}-${version}-${arch}.${ext}
directories:
  output: release
  buildResources: resources/icons
icon: resources/icons/icon.png
publish: null
npmRebuild: false

extraMetadata:
  # A .deb must name a home page. Jefe has none yet, so the workflow puts the repository's address here.
  homepage: https://jefe.invalid

files:
  - LICENSE
  - dist/main*.cjs
  - dist/history-worker*.js
  - dist/{preload.cjs,THIRD-PARTY-NOTICES.md}
  - dist/renderer/**
  # Every other library is bundled, and of sql.js's many builds one is used.
  - '!node_modules/{zod,electron}/**'
  - '!node_modules/sql.js/dist/!(sql-wasm.js|sql-wasm.wasm)'

# Agents and git read these, and no other program can read inside the archive.
extraResources:
  - resources/**

# Cookie encryption stays off: Jefe sets no cookies, and it would ask for the keychain.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  # Changing fuses breaks the signature without which Apple silicon starts nothing.
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb]
  # `jefe` is the command line.
  executableName: jefe-desktop
  syncDesktopName: true
  category: Development
  maintainer: The Jefe contributors
deb:
  # The first is electron-builder's default, for the tray icon. The others sandbox a project's commands.
  recommends: [libappindicator3-1, bubblewrap, socat]
appImage:
  # The default is --no-sandbox.
  executableArgs: []

mac:
  target: [dmg]
  icon: resources/icons/icon-mac.png
  category: public.app-category.developer-tools

win:
  target: [nsis]
