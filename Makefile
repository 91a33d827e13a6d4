# gocv's own tags, which leave out the OpenCV modules that wwn does not use.
OPENCV_TAGS := gocv_specific_modules,gocv_videoio
HAVE_OPENCV := $(shell pkg-config --exists opencv4 2>/dev/null && echo yes)
LINT := go tool -modfile=tools/go.mod golangci-lint
export RAPID_SEED ?= 1

.PHONY: build wwn demo test race bench lint clean

build: wwn ## bin/wwn, and bin/wwn-opencv where OpenCV is installed
ifeq ($(HAVE_OPENCV),yes)
	go build -trimpath -tags $(OPENCV_TAGS) -o bin/ ./cmd/wwn-opencv
else
	@echo "OpenCV is not installed, so there is no wwn-opencv: wwn reads only .y4m files and the simulated room."
endif

wwn:
	CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/wwn

demo: wwn
	bin/wwn demo

# A test that needs Mosquitto, Chromium, OpenCV or qemu is skipped without it, or fails if CI is set.
# Tests of the built program cannot be cached, and run alone since they keep real time.
test:
	go test $$(go list ./... | grep -v /e2e)
	go test -count=1 -timeout 30m ./e2e

# The second line races the built program too, under the tests that keep its goroutines busiest.
race:
	go test -race ./sensors/... ./agent/store
	GOFLAGS="$$(go env GOFLAGS) -race" GORACE=halt_on_error=1 go test -count=1 ./e2e -run 'Answered|EachRole|PageChecks|Renew|AttentionIsComputed'

bench:
	go test -p 1 -run '^$$' -bench . -benchmem ./...

lint: node_modules
	go mod tidy -diff
	GOARCH=arm64 go vet ./...
	GOARCH=arm go vet ./...
	$(LINT) run $(if $(HAVE_OPENCV),--build-tags $(OPENCV_TAGS))
	npm run --silent lint

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

clean:
	rm -rf bin node_modules
