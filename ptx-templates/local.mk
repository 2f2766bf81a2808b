templatedir = $(pkgdatadir)/ptx-templates
dist_template_DATA = \
	ptx-templates/border.cu.tpl \
	ptx-templates/stage.cu.tpl \
	ptx-templates/stencil.cu.tpl \
	ptx-templates/tuner.cu.tpl \
	ptx-templates/window.lua
