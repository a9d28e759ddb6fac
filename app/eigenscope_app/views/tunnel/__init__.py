from eigenscope_app.views.tunnel.view import TunnelView

VIEW = TunnelView
