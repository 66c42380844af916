# The editor clients. The top-level Makefile includes this file.
EXTENSION = editors/vscode
NODE_MODULES = $(EXTENSION)/node_modules/.package-lock.json
VSIX = $(EXTENSION)/irlens.vsix
CODE ?= code
NVIM_PACKAGES ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/nvim/site/pack/irlens/start

# The editors that the tests drive come from conda-forge, and the browser from Debian.
EDITORS = .tools/editors
EDITOR_PACKAGES = nvim=0.12.2 code-server=4.114.0 helix=25.07.1
BROWSER_PACKAGES = chromium fonts-dejavu-core tmux

.PHONY: vsix install-vscode install-nvim lint-editors test-editors screenshots browser

vsix: $(NODE_MODULES) $(INSTALLED)
	rm -rf $(EXTENSION)/dist
	cd $(EXTENSION) && npm run --silent build
	$(BIN)/pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir $(EXTENSION)/dist .
	cd $(EXTENSION) && npm run --silent package

install-vscode: vsix
	$(CODE) --install-extension $(VSIX) --force

# The plugin finds the server in this checkout's .venv.
install-nvim: $(INSTALLED)
	mkdir -p "$(NVIM_PACKAGES)"
	ln -sfn "$(CURDIR)/editors/nvim" "$(NVIM_PACKAGES)/irlens"

lint-editors: $(NODE_MODULES)
	cd $(EXTENSION) && npm run --silent lint

test-editors: vsix browser compilers $(EDITORS)/.installed $(VENV)/.editors
	IRLENS_EDITORS=$(EDITORS) $(BIN)/pytest tests/editors

screenshots: export IRLENS_SCREENSHOTS = docs/images
screenshots: test-editors

browser:
	$(call apt_install,$(BROWSER_PACKAGES))

$(EDITORS)/.installed: editors/editors.mk
	@command -v micromamba >/dev/null || { echo "The editor tests need micromamba on PATH." >&2; exit 1; }
	rm -rf $(EDITORS)
	micromamba create --yes --quiet --prefix $(abspath $(EDITORS)) --override-channels -c conda-forge $(EDITOR_PACKAGES)
	touch $@

$(VENV)/.editors: $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[editors]'
	touch $@

$(NODE_MODULES): $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci --no-audit --no-fund
