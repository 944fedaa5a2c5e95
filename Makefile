# Every target installs what it needs, through scripts/need. Only Go must be there first.

# The SIMD kernel needs this toolchain, which the go command fetches by itself.
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
# Without cgo, a program starts sooner. The linter, the tests and the builds all use these, and so share what is compiled.
export CGO_ENABLED := 0
export GOFLAGS := $(GOFLAGS) -trimpath
export PATH := $(CURDIR)/build/tools/bin:$(CURDIR)/build/tools/minio/bin:$(CURDIR)/build/tools/postgres/bin:$(CURDIR)/build/tools/node/bin:$(PATH)
# With a shell named, make finds programs on the PATH above.
SHELL := /usr/bin/env bash

WORK := $(CURDIR)/build/work
STORYBOOKS := testdata/storybooks
DESKTOP_TAGS := desktop,production,webkit2_41
GENERATED := viewer/dist backend/capture/inpage/dist

.PHONY: build desktop dist demo generate fresh lint test test-go test-scalar test-wasm test-browser test-install test-affected fuzz bench bench-capture bench-causes bench-diff bench-viewer bench-indexer bench-scale bench-server clean

build:
	go build -o build/bin/ ./cmd/...

desktop:
	scripts/need desktop
	CGO_ENABLED=1 $(if $(filter Darwin,$(shell uname)),CGO_LDFLAGS="-framework UniformTypeIdentifiers") go build -tags $(DESKTOP_TAGS) -o build/bin/onionskin-desktop .

demo: build
	scripts/need browser
	rm -rf $(WORK)/demo
	for version in before after; do \
		mkdir -p $(WORK)/demo/$$version && \
		cp testdata/demo/shared/* testdata/demo/$$version/* $(WORK)/demo/$$version && \
		build/bin/onionskin capture $(WORK)/demo/$$version --store $(WORK)/demo/store --repo fernhouse --label $$version --offline || exit; \
	done
	build/bin/indexer --store $(WORK)/demo/store
	build/bin/onionskin view before after --store $(WORK)/demo/store --repo fernhouse

%/node_modules/.package-lock.json: %/package-lock.json
	scripts/need node
	cd $* && npm ci --no-audit --no-fund
	touch $@

NODE_TOOLS := $(CURDIR)/node_modules/.package-lock.json
WORKLOAD_TOOLS := $(STORYBOOKS)/node_modules/.package-lock.json
BUILD_STORYBOOK = npx storybook build --quiet --disable-telemetry --loglevel error -o $(@D)

$(WORK)/cases-storybook/index.json: $(WORKLOAD_TOOLS) $(shell find $(STORYBOOKS)/cases -type f)
	cd $(STORYBOOKS)/cases && $(BUILD_STORYBOOK)

$(WORK)/bench-storybook/index.json: $(WORKLOAD_TOOLS) $(wildcard $(STORYBOOKS)/bench/*.mjs)
	cd $(STORYBOOKS)/bench && node make-storybook.mjs && node make-site.mjs && $(BUILD_STORYBOOK)

# These share a source folder, so they are built one after another.
$(WORK)/bench-storybook-edited/index.json: $(WORK)/bench-storybook/index.json
	cd $(STORYBOOKS)/bench && node make-storybook.mjs && node edit-storybook.mjs && $(BUILD_STORYBOOK)

$(WORK)/bench-storybook-large/index.json: $(WORK)/bench-storybook-edited/index.json
	cd $(STORYBOOKS)/bench && node make-storybook.mjs 10 && $(BUILD_STORYBOOK)

PACK := go run ./scripts/dist -desktop-tags $(DESKTOP_TAGS)

# VERSION=1.2.3 names the release, PLATFORMS="linux/amd64 darwin/arm64" narrows it, and DESKTOP=no leaves out the apps.
dist: $(NODE_TOOLS)
	$(if $(filter no,$(DESKTOP)),,scripts/need desktop)
	$(PACK) -version "$(VERSION)" -platforms "$(PLATFORMS)" $(if $(filter no,$(DESKTOP)),-desktop-tags "")

generate: $(NODE_TOOLS)
	go generate ./...

# Built files are committed, so that go install needs no Node. This fails when they are stale.
fresh: generate
	@test -z "$$(git status --porcelain $(GENERATED))" || { git status --short $(GENERATED); echo "Commit what make generate wrote."; exit 1; }

lint: export GOGC := 400
lint: $(NODE_TOOLS)
	scripts/need golangci-lint actionlint
	scripts/lint-workflows
	golangci-lint run
	GOOS=wasip1 GOARCH=wasm golangci-lint run ./wasm/... ./backend/pixel/...
	GOOS=windows golangci-lint run ./backend/browser/... ./backend/scratch/... ./backend/store/dir/...
	GOOS=windows go build -tags $(DESKTOP_TAGS) -o /dev/null .
	npx oxlint --deny-warnings
	npx tsc -p frontend
	npx tsc -p backend/capture/inpage

test: test-go test-browser test-install

# The linter runs vet.
test-go: $(NODE_TOOLS) $(WORK)/cases-storybook/index.json
	scripts/need browser minio postgres
	go test -vet=off -timeout 30m ./...
	$(MAKE) -j2 test-scalar test-wasm

# The pixel kernel, in its two other forms.
test-scalar:
	GOEXPERIMENT= go test -vet=off ./backend/pixel

test-wasm: $(NODE_TOOLS)
	GOOS=wasip1 GOARCH=wasm go test -vet=off -exec "node --no-warnings testdata/wasi.mjs" ./backend/pixel

test-browser: $(NODE_TOOLS) $(WORK)/cases-storybook/index.json build desktop
	scripts/need browser minio
	npx vitest run --config e2e/vitest.config.ts --project browser --project desktop

# Packs the working tree for this machine, and installs that and a clone of HEAD outside the checkout.
test-install: $(NODE_TOOLS)
	scripts/need browser desktop
	$(PACK) -version 0.7.0-test.1 -platforms "$$(go env GOOS)/$$(go env GOARCH)" -out $(WORK)/dist
	npx vitest run --config e2e/vitest.config.ts --project install

# 50 random edits. SEED=N makes others.
test-affected: $(WORKLOAD_TOOLS)
	scripts/need browser
	go test ./backend/capture -v -count=1 -timeout 60m -run TestRandomEdits -all-edits -edit-seed $(or $(SEED),1)

# FUZZTIME is each target's, and FUZZ picks targets by name. make test runs only their seeds.
fuzz:
	scripts/fuzz $(or $(FUZZTIME),10s) $(FUZZ)

bench: bench-capture bench-viewer bench-diff bench-indexer bench-causes bench-scale bench-server

bench-capture: build $(NODE_TOOLS) bench/node_modules/.package-lock.json $(WORK)/bench-storybook/index.json $(WORK)/bench-storybook-large/index.json
	scripts/need browser
	go run ./bench/capture -storybook $(WORK)/bench-storybook -edited $(WORK)/bench-storybook-edited \
		-large $(WORK)/bench-storybook-large -site $(STORYBOOKS)/bench/site

# 128 random edits. SEED=N makes others.
bench-causes: build $(NODE_TOOLS) bench/node_modules/.package-lock.json $(WORK)/bench-storybook/index.json
	scripts/need browser
	go run ./bench/causes -work $(WORK) -storybook $(WORK)/bench-storybook -seed $(or $(SEED),1)

bench-diff: build $(NODE_TOOLS) bench/node_modules/.package-lock.json
	scripts/need browser
	go run ./bench/diff -screenshots $(WORK)/bench-screenshots

bench-viewer: build $(NODE_TOOLS)
	scripts/need browser
	npx vitest run --dir bench/viewer

bench-indexer:
	scripts/need minio
	go run ./bench/indexer

# ROWS=REGEXP selects rows. go run ./bench/scale -h lists the other choices.
bench-scale: build $(NODE_TOOLS)
	scripts/need browser
	go run ./bench/scale -rows '$(ROWS)'

bench-server: build $(WORK)/bench-storybook-large/index.json
	scripts/need browser
	go run ./bench/server -storybook $(WORK)/bench-storybook -edited $(WORK)/bench-storybook-edited -large $(WORK)/bench-storybook-large

clean:
	rm -rf build/bin build/dist build/work
