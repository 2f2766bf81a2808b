templatedir = $(pkgdatadir)/ptx-templates
dist_template_DATA = \
	ptx-templates/batch.cu.tpl \
	ptx-templates/batch.lua \
	ptx-templates/border.cu.tpl \
	ptx-templates/constmul.ptx.tpl \
	ptx-templates/correlate.lua \
	ptx-templates/gemm.cu.tpl \
	ptx-templates/inputs.cu.tpl \
	ptx-templates/map.cu.tpl \
	ptx-templates/network.lua \
	ptx-templates/operator.cu.tpl \
	ptx-templates/order.cu.tpl \
	ptx-templates/permute.cu.tpl \
	ptx-templates/prelude.cu.tpl \
	ptx-templates/rank.cu.tpl \
	ptx-templates/rank_large.cu.tpl \
	ptx-templates/reduce.cu.tpl \
	ptx-templates/scan.cu.tpl \
	ptx-templates/scan_columns.cu.tpl \
	ptx-templates/sizes.lua \
	ptx-templates/solve.cu.tpl \
	ptx-templates/sort.cu.tpl \
	ptx-templates/stencil.cu.tpl \
	ptx-templates/tile.cu.tpl \
	ptx-templates/tuner.cu.tpl \
	ptx-templates/types.lua \
	ptx-templates/walk.cu.tpl \
	ptx-templates/window.lua
