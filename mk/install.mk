# `make install` and `make uninstall` (PREFIX, DESTDIR), `make dist` and `make deb`.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
INSTALLER = BUILD='$(BUILD)' DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' LIBDIR='$(LIBDIR)' \
    INCLUDEDIR='$(INCLUDEDIR)' LIBRARIES='$(LIBRARY_STATIC) $(LIBRARY_SHARED) $(LIBRARY_LINK)' \
    packaging/install.sh

.PHONY: install uninstall dist deb
install: all man
	@$(INSTALLER) install

uninstall:
	@$(INSTALLER) uninstall

dist:
	@packaging/dist.sh $(BUILD)/hdlab-$(VERSION).tar.gz

deb:
	@$(SETUP) build bench deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) $(SUBMAKE_FLAGS) install DESTDIR=$(BUILD)/deb/debian/hdlab PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) INCLUDEDIR=/usr/include
	@packaging/deb.sh $(VERSION) $(BUILD)/deb $(BUILD)
