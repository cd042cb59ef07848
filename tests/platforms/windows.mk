# rulec.exe, under wine.

.PHONY: test-windows test-under-wine
test-windows: windows $(RULEC) ## Run the cases through rulec.exe, under wine
	@tests/platforms/with-wine $(BUILD)/wine $(MAKE) test-under-wine

# Debian's `wine` is a script, which is slow to start.
WINE = $(firstword $(wildcard /usr/lib/wine/wine64) wine)
WINDOWS_RULEC = '$(WINE) $(abspath $(BUILD)/rulec.exe)'

test-under-wine:
	@NO_MEMORY_CAP=1 TIME_SCALE=4 $(PYTHON) tests/cases/run.py --ported $(WINDOWS_RULEC) $(RULEC) $(CASES:%=tests/cases/%)
	@$(PYTHON) tests/platforms/test_processes.py $(WINDOWS_RULEC)
	@$(PYTHON) tests/platforms/test_windows.py $(WINDOWS_RULEC) $(abspath $(RULEC))
