# A thin front for CMake. Each target first installs the Debian packages that it lacks; see docs/development.md.
CMAKE_FLAGS ?=
EXAMPLES := $(sort $(wildcard examples/*.jsonc examples/heads/*.jsonc))
CONFIGURE := cmake -S . -B build -G Ninja --log-level=WARNING $(CMAKE_FLAGS)

.PHONY: all demo test test-programs bench long package package-windows clean
.NOTPARALLEL:

all:
	@tools/install_packages.sh build
	@$(CONFIGURE)
	@cmake --build build --target sinew

demo: all
	@set -e; for example in $(EXAMPLES:examples/%.jsonc=%); do \
	    build/sinew build examples/$$example.jsonc -o out/$$example.glb; \
	    build/sinew sheet examples/$$example.jsonc -o out/$$example.png; \
	done

test-programs:
	@tools/install_packages.sh build test
	@$(CONFIGURE) -DSINEW_TESTS=ON
	@cmake --build build

test: test-programs
	@ctest --test-dir build --output-on-failure --no-tests=error --timeout 300 -j $$(getconf _NPROCESSORS_ONLN)

bench: all
	@tools/install_packages.sh bench
	@python3 bench/bench.py
	@python3 bench/costs.py
	@python3 bench/pictures.py
	@npm ci --prefix tests/editor --silent --no-audit --no-fund
	@node bench/editor.mjs

long: test-programs
	@tools/install_packages.sh long
	@failed=0; for sweep in tests/long/*.sh; do \
	    echo "== $$sweep"; $$sweep || { echo "FAILED: $$sweep"; failed=1; }; \
	done; exit $$failed

package: all
	@tools/install_packages.sh package
	@$(CONFIGURE)
	@cmake --build build --target sinew_installables
	@rm -f build/sinew_*.deb build/sinew-*.tar.gz
	@cd build && umask 022 && cpack

package-windows: all
	@tools/install_packages.sh windows
	@CMAKE_TOOLCHAIN_FILE="$(CURDIR)/cmake/mingw.cmake" cmake -S . -B build/windows -G Ninja --log-level=WARNING \
	    -DSINEW_HOST_PROGRAM="$(CURDIR)/build/sinew" $(CMAKE_FLAGS)
	@cmake --build build/windows --target sinew_installables
	@rm -f build/sinew-*.zip
	@cd build && cpack --config windows/CPackConfig.cmake

clean:
	rm -rf build build-sanitized out
