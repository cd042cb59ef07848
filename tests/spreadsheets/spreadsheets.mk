# This needs LibreOffice Calc, which is large, so it is not part of `make test`.

.PHONY: test-spreadsheets
test-spreadsheets: $(RULEC) ## Read written CSV files back after LibreOffice has saved them
	@tests/spreadsheets/resave $(RULEC)
