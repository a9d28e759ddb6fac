from eigenscope_app.views.curvature.view import CurvatureView

VIEW = CurvatureView
