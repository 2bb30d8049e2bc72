version: "2"

run:
  build-tags: [external]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - makezero
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign

  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # A mock's reply that cannot be written shows as the test's own failure.
      - path: _test\.go
        linters: [errcheck]
        text: \.(Write|WriteString|Encode|Copy)` is not checked

  settings:
    errorlint:
      errorf: false # %v is the way to keep a cause out of an API
    exhaustive:
      explicit-exhaustive-switch: true # only the switches marked //exhaustive:enforce
    gocritic:
      disabled-checks: [ifElseChain, singleCaseSwitch]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
          arguments: [disable-stuttering-check]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code

    # Imports run one way: parse and config, model, schema, projection, compile, emit, generate.
    depguard:
      rules:
        runtime:
          list-mode: lax
          files: ["${base-path}/runtime/**", "!$test"]
          allow: [github.com/mcpgen/mcpgen/internal/shared]
          deny:
            - pkg: github.com/mcpgen/mcpgen/internal
              desc: a server links nothing of the generator
        no-reflection:
          list-mode: lax
          files:
            - "${base-path}/runtime/*.go"
            - "${base-path}/runtime/wire/*.go"
            - "${base-path}/runtime/internal/**"
            - "${base-path}/internal/shared/{format,mcpapps,mcpheader,uritemplate}/*.go"
            - "!${base-path}/runtime/wire/any.go"
            - "!$test"
          deny:
            - pkg: reflect
              desc: only runtime/wire/any.go may use reflection
            - pkg: encoding/json
              desc: only runtime/wire/any.go may use reflection
        leaves:
          list-mode: lax
          files: ["${base-path}/internal/{diag,genfile,text,jsondoc/jsontree,jsondoc/pattern,shared/format,shared/uritemplate}/**", "!$test"]
          deny:
            - pkg: github.com/mcpgen/mcpgen/internal
              desc: no stage imports a later one
        data:
          list-mode: lax
          files: ["${base-path}/internal/{model,contract}/**", "!$test"]
          deny:
            - pkg: go/
              desc: the model is plain data
        readers:
          list-mode: lax
          files: ["${base-path}/internal/{model,contract,parse,config}/**", "!$test"]
          deny:
            - {pkg: github.com/mcpgen/mcpgen/internal/schema$, desc: no stage imports a later one}
        before-projection:
          list-mode: lax
          files: ["${base-path}/internal/{model,contract,parse,config,schema}/**", "!$test"]
          deny:
            - {pkg: github.com/mcpgen/mcpgen/internal/projection, desc: no stage imports a later one}
        before-compile:
          list-mode: lax
          files: ["${base-path}/internal/{model,contract,parse,config,schema,projection}/**", "!$test"]
          deny:
            - {pkg: github.com/mcpgen/mcpgen/internal/compile, desc: no stage imports a later one}
        before-emit:
          list-mode: lax
          files: ["${base-path}/internal/{model,contract,parse,config,schema,projection,compile}/**", "!$test"]
          deny:
            - {pkg: github.com/mcpgen/mcpgen/internal/emit, desc: no stage imports a later one}
            - {pkg: github.com/mcpgen/mcpgen/internal/lint, desc: no stage imports a later one}
        before-generate:
          list-mode: lax
          files: ["${base-path}/internal/{model,contract,parse,config,schema,projection,compile,emit,lint}/**", "!$test"]
          deny:
            - {pkg: github.com/mcpgen/mcpgen/internal/generate, desc: no stage imports a later one}
            - {pkg: github.com/mcpgen/mcpgen/internal/command, desc: no stage imports a later one}
