# rulec.exe for Windows: one file, cross-built with MinGW, that needs no DLL but Windows' own.

MINGW = x86_64-w64-mingw32-gcc
WINDOWS_INCLUDES = -Iplatforms/windows/include
# printf is MinGW's own, which follows C99, but gcc checks our formats against Microsoft's. Nor does gcc align the
# stack for AVX here.
WINDOWS_CC = $(MINGW) -O2 -Wno-format -Wa,-muse-unaligned-vector-move $(WINDOWS_INCLUDES) $(WINDOWS_PRELUDE)
$(eval $(call platform,windows,WINDOWS_CC))

# The toolkit meets Windows by itself, as it must in shipped programs.
$(BUILD)/windows/compiler/%.o: private WINDOWS_PRELUDE = -include platforms/windows/posix.h

.PHONY: windows
windows: $(BUILD)/rulec.exe $(BUILD)/NOTICES.txt ## Cross-build build/rulec.exe for Windows

# The stack is as large as that of the simulator's threads.
$(BUILD)/rulec.exe: $(windows_OBJECTS)
	$(call say,LINK $@)$(MINGW) -static -s -Wl,--wrap=main,--stack=0x2000000,--no-insert-timestamp $^ -o $@
