# The usual tasks, in front of CMake. All but `make` itself first install the Debian packages that
# they lack; on another system, install the like yourself and pass PACKAGES= to skip that step.
#
#   make                   the optimised command, build/klynge, and with MPI build/klynge-mpi
#   make demo              cluster an example
#   make install           the command, library and manual, to PREFIX=/usr/local; takes DESTDIR
#   make uninstall         remove them again
#   make deb               Debian packages, in build/
#   make wheel             the Python package, in build/
#   make python-packages   only install what pip needs to build that
#   make test              build and run every test
#   make test-page         test the browser view in headless Chromium
#   make test-packages     install each kind of package in a scratch folder, and use it
#   make fuzz              run each fuzzer briefly, or for SECONDS=600
#   make lint              check the format and run the linters
#   make format            put the C files and web/ in the project's format
#   make bench DATA=DIR    measure speed and quality; PARTS="..." picks from bench/README.md

PACKAGES       = gcc libc6-dev cmake pkg-config python3 libicu-dev libjson-c-dev libstemmer-dev \
                 libcsv-dev libxxhash-dev libisal-dev wordnet-base libmicrohttpd-dev libxml2-dev \
                 libbrotli-dev libzstd-dev libzip-dev poppler-utils
WHEEL_PACKAGES = python3-dev python3-venv git
DEB_PACKAGES   = dpkg-dev
TEST_PACKAGES  = libcmocka-dev python3-yaml python3-jsonschema python3-dev python3-pandas \
                 python3-sklearn $(MPI_PACKAGES)
MPI_PACKAGES   = mpich libmpich-dev
LINT_PACKAGES  = git clang-format clang-tidy libclang-rt-dev libomp-dev flake8 mypy shellcheck \
                 $(if $(shell command -v npm),,npm)
FUZZ_PACKAGES  = clang libclang-rt-dev libomp-dev
PAGE_PACKAGES  = chromium chromium-driver python3-selenium
BENCH_PACKAGES = python3-dev python3-sklearn python3-fastcluster time wrk $(PAGE_PACKAGES) \
                 python3-matplotlib python3.11-doc postgresql-doc-15 linux-doc-6.1 python3-xapian \
                 python3-xlsxwriter python3-docx python3-reportlab libgtk-3-common libglib2.0-data \
                 libopenblas0-pthread

BUILD       = build
CMAKE_FLAGS =
PREFIX     ?= /usr/local
LIBDIR      = lib
JOBS       := $(shell nproc)
# Debian's own interpreter is the one that sees Debian's Python packages.
PYTHON      = /usr/bin/python3
SUDO       := $(if $(filter 0,$(shell id -u)),,sudo)
MAKEFLAGS  += --no-print-directory

CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE   = cmake --build $(BUILD) --parallel $(JOBS)
files     = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))

.PHONY: all demo install uninstall deb wheel python-packages test test-page test-packages fuzz \
        lint format bench packages clean

all:
	$(CONFIGURE)
	$(COMPILE) --target klynge-programs

demo: packages
	$(MAKE) all
	@printf '\nSearch results for "mercury", written by a language model as an example:\n\n'
	$(BUILD)/klynge cluster examples/mercury.json

# The system's loader learns of a library only when root tells it.
LDCONFIG = $(if $(DESTDIR)$(SUDO),,PATH="$$PATH:/sbin" ldconfig)

install: packages
	$(CONFIGURE) -DCMAKE_INSTALL_PREFIX:PATH="$(PREFIX)" -DCMAKE_INSTALL_LIBDIR:STRING="$(LIBDIR)"
	$(COMPILE) --target klynge-installed
	DESTDIR="$(DESTDIR)" cmake --install $(BUILD)
	$(LDCONFIG)

uninstall:
	cd "$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))" && rm -rf bin/klynge bin/klynge-mpi include/klynge.h \
	    $(LIBDIR)/libklynge.so* $(LIBDIR)/pkgconfig/klynge.pc $(LIBDIR)/cmake/klynge \
	    share/man/man1/klynge.1 share/man/man1/klynge-mpi.1 share/zsh/site-functions/_klynge \
	    share/bash-completion/completions/klynge share/fish/vendor_completions.d/klynge.fish
	$(LDCONFIG)

deb: PACKAGES += $(DEB_PACKAGES)
deb: packages
	$(CONFIGURE) -DCMAKE_INSTALL_PREFIX=/usr \
	    -DCMAKE_INSTALL_LIBDIR:STRING=lib/$$(dpkg-architecture -q DEB_HOST_MULTIARCH)
	$(COMPILE) --target klynge-installed
	packaging/deb.sh $(BUILD)

wheel python-packages: PACKAGES += $(WHEEL_PACKAGES)
python-packages: packages
wheel: packages
	$(CONFIGURE) -DKLYNGE_PYTHON=ON
	$(COMPILE) --target klynge-python
	@$(PYTHON) -B packaging/wheel_backend.py $(BUILD)

test: PACKAGES += $(TEST_PACKAGES)
test: packages
	$(CONFIGURE) -DKLYNGE_TESTS=ON -DKLYNGE_PYTHON=ON
	$(COMPILE)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

test-page: PACKAGES += $(PAGE_PACKAGES)
test-page: packages
	$(MAKE) all
	KLYNGE=$(BUILD)/klynge PYTHONPATH=tests/cli $(PYTHON) -B -m unittest discover -s tests/page

test-packages: PACKAGES += $(WHEEL_PACKAGES) $(DEB_PACKAGES) $(MPI_PACKAGES) g++ lintian man-db zsh \
                           fish
test-packages: packages
	tests/packages/run.sh

fuzz: PACKAGES += $(FUZZ_PACKAGES)
fuzz: BUILD = build-fuzz
fuzz: packages
	$(CONFIGURE) -DKLYNGE_FUZZ=ON -DKLYNGE_MPI=OFF -DKLYNGE_FUZZ_SECONDS=$(or $(SECONDS),0)
	$(COMPILE) --target fuzz

web/node_modules: web/package-lock.json | packages
	npm --prefix web ci --ignore-scripts --no-audit --no-fund

lint format: PACKAGES += $(LINT_PACKAGES) $(TEST_PACKAGES)
lint: packages web/node_modules
	$(CONFIGURE) -DKLYNGE_TESTS=ON -DKLYNGE_PYTHON=ON
	@clang-format --dry-run --Werror $(call files,'*.c' '*.h')
	flake8 $(call files,'*.py')
	mypy --strict $(call files,'*.py' '*.pyi' ':!tests')
	shellcheck .ci/run $(call files,'*.sh')
	npm --prefix web run --silent lint
	@echo $(call files,'*.c') | xargs -n 1 -P $(JOBS) clang-tidy --quiet -p $(BUILD)

format: packages web/node_modules
	@npm --prefix web run --silent format
	@clang-format -i $(call files,'*.c' '*.h')

bench: PACKAGES += $(BENCH_PACKAGES)
bench: packages
	$(if $(DATA),,$(error name the data: make bench DATA=DIR))
	@$(CONFIGURE) -DKLYNGE_PYTHON=ON >&2
	@$(COMPILE) --target klynge-programs klynge-python bench-library >&2
	@$(PYTHON) -B -m bench --klynge $(BUILD)/klynge $(DATA) $(PARTS)

packages:
	@missing=; \
	for name in $(PACKAGES); do \
	    dpkg-query -s $$name 2>/dev/null | grep -q '^Status: .* installed' || \
	        missing="$$missing $$name"; \
	done; \
	[ -z "$$missing" ] || { \
	    $(SUDO) apt-get update && \
	    $(SUDO) env DEBIAN_FRONTEND=noninteractive \
	        apt-get install --yes --no-install-recommends $$missing; }

clean:
	rm -rf $(BUILD) build-sanitize build-fuzz
