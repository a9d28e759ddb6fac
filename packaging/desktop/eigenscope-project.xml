<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-eigenscope-project">
    <comment>Eigenscope project</comment>
    <comment xml:lang="zh_CN">Eigenscope 项目</comment>
    <sub-class-of type="application/json"/>
    <icon name="eigenscope"/>
    <glob pattern="*.eigenscope"/>
  </mime-type>
</mime-info>
