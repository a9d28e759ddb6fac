"""PCA-SIFT: keypoints, matches and the homography between two photos."""
