"""What the match lab hands to its view, and the files that it can write."""

from dataclasses import dataclass
from pathlib import Path

from eigenscope.arrays import Array, Mask
from eigenscope.consensus.models.homography import Homography
from eigenscope.files.images.homography import write_homography
from eigenscope.files.images.image import write_image
from eigenscope.files.tables.table import write_table
from eigenscope.labs.match.photos import Sheet
from eigenscope.text import tr
from eigenscope.vision.matching.descriptors import DescriptorBasis
from eigenscope.vision.matching.features import Features
from eigenscope.vision.matching.mosaic import stitch
from eigenscope.vision.matching.ratio_test import Matches
from eigenscope.vision.matching.verification import Registration
from eigenscope.vision.matching.warps import warp
from eigenscope.workflow.result import Export, Result

_PICTURES = (".png", ".jpg", ".tif")


@dataclass(frozen=True, kw_only=True, eq=False)
class MatchResult(Result):
    photos: tuple[Array, Array]
    sheet: Sheet
    features: tuple[Features, Features]
    basis: DescriptorBasis
    components: int
    matches: Matches
    registration: Registration
    truth: Homography | None
    correct: Mask | None  # of the matches, if the truth is known

    @property
    def homography(self) -> Homography | None:
        return None if self.no_model else self.registration.candidate

    @property
    def inliers(self) -> Mask:
        """Of the matches; none if there is no homography."""
        return self.registration.inliers & (self.homography is not None)

    def exports(self) -> tuple[Export, ...]:
        matches = Export("matches", tr("Matches"), (".csv",), self._write_matches)
        if self.homography is None:
            return (matches,)
        (first, second), matrix = self.photos, self.homography.matrix
        return (
            Export(
                "homography",
                tr("Homography"),
                (".txt", ".xml", ".csv"),
                lambda path: write_homography(path, matrix),
            ),
            matches,
            Export(
                "warped",
                tr("Warped image"),
                _PICTURES,
                lambda path: write_image(path, warp(first, matrix, second.shape)[0]),
            ),
            Export(
                "stitched",
                tr("Stitched image"),
                _PICTURES,
                lambda path: write_image(path, stitch(first, second, matrix)),
            ),
        )

    def _write_matches(self, path: Path) -> None:
        src, dst = self.registration.src, self.registration.dst
        columns: dict[str, Array] = dict(zip(("x1", "y1"), src.T, strict=True))
        columns |= zip(("x2", "y2"), dst.T, strict=True)
        columns["ratio"] = self.matches.ratios[self.matches.pairs[:, 0]]
        columns["inlier"] = self.inliers.astype(int)
        if self.homography is not None:
            columns["error"] = self.homography.distances(src, dst)
        if self.correct is not None:
            columns["correct"] = self.correct.astype(int)
        write_table(path, columns)
