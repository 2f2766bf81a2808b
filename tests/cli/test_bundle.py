"""gpuspec bundle, and running from a bundle on a machine with no compiler."""

import re

from scale_case import ARGUMENTS, RUN, TEMPLATE, ScaleCase

# Every GPU that the tests run on takes its PTX.
OLDEST_ARCH = "sm_75"


class Bundle(ScaleCase):
    def setUp(self):
        super().setUp()
        self.arch = re.search(r"(sm_\d+).*\(in use\)", self.gpuspec("info"))[1]

    def deploy(self, *options):
        self.gpuspec("bundle", "scale.cu.tpl", *options, "-o", "kernels.bundle")
        self.env |= {
            "GPUSPEC_BUNDLE": "kernels.bundle",
            "GPUSPEC_NVCC": "/no/such/nvcc",
            "GPUSPEC_CACHE_DIR": "off",
        }

    def test_each_config_runs_and_any_other_is_explained(self):
        self.write("3.json", '{"factor": 3}')
        self.write("5.json", '{"factor": 5, "block": 32}')
        self.deploy("-c", "3.json", "-c", "5.json", "--arch", f"{OLDEST_ARCH},{self.arch}")
        self.assertIn("kernels.bundle, 4 variants", self.gpuspec("info"))
        self.assert_scales_by(3, "-s", "factor=3")
        self.assert_scales_by(5, "-c", "5.json")
        self.refused("does not have this config", *RUN, "-s", "factor=4", *ARGUMENTS)

    def test_default_that_is_spelt_out_is_the_same_config(self):
        self.deploy("-s", "block=64", "--arch", self.arch)
        self.assert_scales_by(2, "-s", "block=64", "-s", "factor=2")

    def test_older_architecture_serves_and_arguments_are_still_checked(self):
        self.deploy("--arch", OLDEST_ARCH)
        self.assert_scales_by(2)
        self.refused("argument 1 .*i32.*float", *RUN, "out:y.npy:i32:100", *ARGUMENTS[1:])

    def test_changed_source_is_not_served(self):
        self.deploy("--arch", self.arch)
        self.write("scale.cu.tpl", TEMPLATE.replace("* x[i]", "+ x[i]"))
        self.refused("does not have this text", *RUN, *ARGUMENTS)

    def test_damaged_bundle(self):
        self.deploy("--arch", self.arch)
        bundle = self.root / "kernels.bundle"
        bundle.write_bytes(bundle.read_bytes()[:-20])
        self.refused("kernels.bundle.*cut short", *RUN, *ARGUMENTS)

    def test_one_bad_config_keeps_the_old_bundle(self):
        old = self.write("old.bundle", "old")
        self.write("good.json", "{}")
        self.write("bad.json", '{"factor": "large"}')
        options = "-c", "good.json", "-c", "bad.json", "--arch", self.arch
        self.refused("factor", "bundle", "scale.cu.tpl", *options, "-o", old)
        self.assertEqual(old.read_text(), "old")
