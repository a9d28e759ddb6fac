<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
 <context>
  <name>eigenscope</name>
  <message>
   <source>&amp;Edit</source>
   <translation>编辑(&amp;E)</translation>
  </message>
  <message>
   <source>&amp;File</source>
   <translation>文件(&amp;F)</translation>
  </message>
  <message>
   <source>&amp;Help</source>
   <translation>帮助(&amp;H)</translation>
  </message>
  <message>
   <source>&amp;Lab</source>
   <translation>实验(&amp;L)</translation>
  </message>
  <message>
   <source>&amp;View</source>
   <translation>视图(&amp;V)</translation>
  </message>
  <message>
   <source>+ the rest</source>
   <translation>+ 其余</translation>
  </message>
  <message>
   <source>128 against 20 dimensions</source>
   <translation>128 维与 20 维对比</translation>
  </message>
  <message>
   <source>128 against 20 dimensions on the first photo, under light, rotation and scale.</source>
   <translation>在第一张照片上，比较光照、旋转和缩放变化下的 128 维与 20 维。</translation>
  </message>
  <message>
   <source>2DPCA</source>
   <translation>2DPCA</translation>
  </message>
  <message>
   <source>3-D view</source>
   <translation>三维视图</translation>
  </message>
  <message>
   <source>50% outliers</source>
   <translation>50% 离群点</translation>
  </message>
  <message>
   <source>80% outliers</source>
   <translation>80% 离群点</translation>
  </message>
  <message>
   <source>99th percentile</source>
   <translation>第 99 百分位数</translation>
  </message>
  <message>
   <source>A CSV or DXF file of points along the design line.</source>
   <translation>含设计中线上各点的 CSV 或 DXF 文件。</translation>
  </message>
  <message>
   <source>A CSV or DXF file of the design's outline, right and up.</source>
   <translation>含设计轮廓（向右、向上坐标）的 CSV 或 DXF 文件。</translation>
  </message>
  <message>
   <source>A CSV or DXF file of the outline that should be free.</source>
   <translation>含限界轮廓的 CSV 或 DXF 文件。</translation>
  </message>
  <message>
   <source>A block has only {count} components.</source>
   <translation>一个图块只有 {count} 个成分。</translation>
  </message>
  <message>
   <source>A box in a scene</source>
   <translation>场景中的盒子</translation>
  </message>
  <message>
   <source>A circle</source>
   <translation>一个圆</translation>
  </message>
  <message>
   <source>A cloud has no edit {kind!r} with {count} value(s).</source>
   <translation>点云没有带 {count} 个值的编辑 {kind!r}。</translation>
  </message>
  <message>
   <source>A column called x, y or z holds text. Choose the columns.</source>
   <translation>名为 x、y 或 z 的列含有文本。请选择列。</translation>
  </message>
  <message>
   <source>A constant rate on raw 0–255 values. Auto adapts it for each neuron.</source>
   <translation>作用于 0–255 原始值的恒定学习率。“自动”会为每个神经元分别调整。</translation>
  </message>
  <message>
   <source>A constant rate, on rows scaled to a total variance of 1. Auto adapts it.</source>
   <translation>固定学习率，作用于总方差缩放为 1 的数据行。“自动”会自行调整。</translation>
  </message>
  <message>
   <source>A homography file must hold exactly nine numbers.</source>
   <translation>单应矩阵文件必须恰好含有九个数。</translation>
  </message>
  <message>
   <source>A lasso needs a camera's twelve numbers, and three corners or more.</source>
   <translation>套索需要相机的十二个数以及至少三个顶点。</translation>
  </message>
  <message>
   <source>A match must be nearer than this share of the second-nearest distance.</source>
   <translation>最近距离与次近距离之比小于此值才算匹配。</translation>
  </message>
  <message>
   <source>A million points</source>
   <translation>一百万个点</translation>
  </message>
  <message>
   <source>A model with fewer inliers is refused.</source>
   <translation>内点少于此数的模型会被拒绝。</translation>
  </message>
  <message>
   <source>A point is too far off for its squared error to be computed.</source>
   <translation>有一个点太远，无法计算其平方误差。</translation>
  </message>
  <message>
   <source>A quote opens on line {line} and never closes.</source>
   <translation>第 {line} 行的引号没有闭合。</translation>
  </message>
  <message>
   <source>A region needs five numbers for each pair of faces.</source>
   <translation>区域的每一对面需要五个数。</translation>
  </message>
  <message>
   <source>A sample of 1 in</source>
   <translation>抽样间隔</translation>
  </message>
  <message>
   <source>A sample of {name}</source>
   <translation>{name} 的样本</translation>
  </message>
  <message>
   <source>A scan in its own colours: filter, slice, measure and trim it.</source>
   <translation>以本色查看扫描数据：筛选、切片、测量和修剪。</translation>
  </message>
  <message>
   <source>A scheduler needs Dask: install the cluster extra.</source>
   <translation>使用调度器需要 Dask：请安装 cluster 可选组件。</translation>
  </message>
  <message>
   <source>A sheet spans {area:,} cells, and the limit is {most:,}.</source>
   <translation>工作表跨越 {area:,} 个单元格，上限为 {most:,} 个。</translation>
  </message>
  <message>
   <source>A standard profile to measure against. With none, the tunnel's own is used.</source>
   <translation>用于对比的标准断面。不选时使用隧道自身的断面。</translation>
  </message>
  <message>
   <source>A sweep is limited to {most:,} runs.</source>
   <translation>一次参数扫描最多运行 {most:,} 次。</translation>
  </message>
  <message>
   <source>A sweep varies one or two parameters.</source>
   <translation>参数扫描只能改变一个或两个参数。</translation>
  </message>
  <message>
   <source>A verdict needs a margin of two standard errors.</source>
   <translation>差距达到两倍标准误才下结论。</translation>
  </message>
  <message>
   <source>A vertical line</source>
   <translation>一条竖直线</translation>
  </message>
  <message>
   <source>A workbench for RANSAC and PCA, under the MIT licence. It uses Qt under the LGPL.</source>
   <translation>RANSAC 与 PCA 工作台，采用 MIT 许可证。所用的 Qt 采用 LGPL 许可证。</translation>
  </message>
  <message>
   <source>APEX</source>
   <translation>APEX</translation>
  </message>
  <message>
   <source>About Eigenscope</source>
   <translation>关于 Eigenscope</translation>
  </message>
  <message>
   <source>About {count:,} good matches lie off this plane. The scene has depth, or something moved.</source>
   <translation>约有 {count:,} 个正确匹配不在这个平面上。场景有纵深，或有物体移动了。</translation>
  </message>
  <message>
   <source>Above</source>
   <translation>高于</translation>
  </message>
  <message>
   <source>Across</source>
   <translation>横轴</translation>
  </message>
  <message>
   <source>Across a bearing</source>
   <translation>垂直于方位角</translation>
  </message>
  <message>
   <source>Across x</source>
   <translation>垂直于 x</translation>
  </message>
  <message>
   <source>Across y</source>
   <translation>垂直于 y</translation>
  </message>
  <message>
   <source>Adaptive</source>
   <translation>自适应</translation>
  </message>
  <message>
   <source>Adaptive patches average the noise away; the biquadratic follows it.</source>
   <translation>自适应曲面片能平均掉噪声；双二次曲面则会跟随噪声。</translation>
  </message>
  <message>
   <source>Add</source>
   <translation>添加</translation>
  </message>
  <message>
   <source>Add Files…</source>
   <translation>添加文件…</translation>
  </message>
  <message>
   <source>After: {count:,} points</source>
   <translation>简化后：{count:,} 个点</translation>
  </message>
  <message>
   <source>Airborne scan</source>
   <translation>机载扫描</translation>
  </message>
  <message>
   <source>Algebraic fit</source>
   <translation>代数拟合</translation>
  </message>
  <message>
   <source>Alignment file</source>
   <translation>设计中线文件</translation>
  </message>
  <message>
   <source>Alignment…</source>
   <translation>设计中线…</translation>
  </message>
  <message>
   <source>All figures</source>
   <translation>全部指标</translation>
  </message>
  <message>
   <source>All files</source>
   <translation>所有文件</translation>
  </message>
  <message>
   <source>All methods</source>
   <translation>所有方法</translation>
  </message>
  <message>
   <source>All the points are identical.</source>
   <translation>所有点都相同。</translation>
  </message>
  <message>
   <source>All the points have the same x, so y is no function of x.</source>
   <translation>所有点的 x 都相同，因此 y 不是 x 的函数。</translation>
  </message>
  <message>
   <source>Along y</source>
   <translation>沿 y 方向</translation>
  </message>
  <message>
   <source>Along y for measurements, in any units. Perpendicular where x and y are lengths in one unit. Auto tells them apart by the points.</source>
   <translation>测量数据沿 y 方向，单位不限。x 和 y 是同一单位的长度时取垂直方向。“自动”根据点来区分。</translation>
  </message>
  <message>
   <source>An array of shape {shape} is not a list of points.</source>
   <translation>形状为 {shape} 的数组不是点的列表。</translation>
  </message>
  <message>
   <source>An edit of the points is damaged.</source>
   <translation>对点的一项编辑已损坏。</translation>
  </message>
  <message>
   <source>An error is the mean absolute difference from the true model. LS is least squares.</source>
   <translation>误差是与真实模型之差的平均绝对值。LS 指最小二乘。</translation>
  </message>
  <message>
   <source>An image must have shape (h, w) or (h, w, 3), not {shape}.</source>
   <translation>图像的形状必须是 (h, w) 或 (h, w, 3)，而不是 {shape}。</translation>
  </message>
  <message>
   <source>Angle</source>
   <translation>角度</translation>
  </message>
  <message>
   <source>Angle (°)</source>
   <translation>角度（°）</translation>
  </message>
  <message>
   <source>Angle to the exact axis</source>
   <translation>与精确主轴的夹角</translation>
  </message>
  <message>
   <source>Angles are clockwise from the crown, facing up the chainage.</source>
   <translation>角度从拱顶起顺时针计量，面向里程增加的方向。</translation>
  </message>
  <message>
   <source>Any</source>
   <translation>任意</translation>
  </message>
  <message>
   <source>Arch on walls</source>
   <translation>直墙拱</translation>
  </message>
  <message>
   <source>Area</source>
   <translation>面积</translation>
  </message>
  <message>
   <source>Area {area}</source>
   <translation>面积 {area}</translation>
  </message>
  <message>
   <source>As built</source>
   <translation>实测</translation>
  </message>
  <message>
   <source>As it is set</source>
   <translation>当前设置</translation>
  </message>
  <message>
   <source>As the System</source>
   <translation>跟随系统</translation>
  </message>
  <message>
   <source>Astronaut</source>
   <translation>宇航员</translation>
  </message>
  <message>
   <source>At least {least} distinct points are needed, not {count}.</source>
   <translation>至少需要 {least} 个不同的点，现在只有 {count} 个。</translation>
  </message>
  <message>
   <source>At random</source>
   <translation>随机</translation>
  </message>
  <message>
   <source>Auto</source>
   <translation>自动</translation>
  </message>
  <message>
   <source>Axes kept. Auto is the method's own.</source>
   <translation>保留的主轴数。“自动”采用该方法自己的设置。</translation>
  </message>
  <message>
   <source>Back</source>
   <translation>后视</translation>
  </message>
  <message>
   <source>Back to step {number}, in {lab}</source>
   <translation>返回第 {number} 步（{lab}）</translation>
  </message>
  <message>
   <source>Basis</source>
   <translation>基</translation>
  </message>
  <message>
   <source>Basis (mid-grey is 0)</source>
   <translation>基（中灰为 0）</translation>
  </message>
  <message>
   <source>Bearing</source>
   <translation>方位角</translation>
  </message>
  <message>
   <source>Before: {count:,} points</source>
   <translation>简化前：{count:,} 个点</translation>
  </message>
  <message>
   <source>Below</source>
   <translation>低于</translation>
  </message>
  <message>
   <source>Best candidate, rejected</source>
   <translation>最佳候选（已否决）</translation>
  </message>
  <message>
   <source>Best so far</source>
   <translation>目前最佳</translation>
  </message>
  <message>
   <source>Better than chance. Read as geometry: residuals are perpendicular.</source>
   <translation>优于随机。按几何图形处理：残差取垂直方向。</translation>
  </message>
  <message>
   <source>Better than chance. Read as measurements: residuals are along y.</source>
   <translation>优于随机。按测量数据处理：残差沿 y 方向。</translation>
  </message>
  <message>
   <source>Biquadratic</source>
   <translation>双二次曲面</translation>
  </message>
  <message>
   <source>Biquadratic, ten neighbours</source>
   <translation>双二次曲面，十个邻点</translation>
  </message>
  <message>
   <source>Bits per pixel</source>
   <translation>每像素比特数</translation>
  </message>
  <message>
   <source>Blasted tunnel (synthetic)</source>
   <translation>钻爆隧道（合成）</translation>
  </message>
  <message>
   <source>Blend</source>
   <translation>混合</translation>
  </message>
  <message>
   <source>Block</source>
   <translation>图块</translation>
  </message>
  <message>
   <source>Blue to red</source>
   <translation>蓝到红</translation>
  </message>
  <message>
   <source>Blur</source>
   <translation>模糊</translation>
  </message>
  <message>
   <source>Bottom</source>
   <translation>仰视</translation>
  </message>
  <message>
   <source>Box</source>
   <translation>矩形</translation>
  </message>
  <message>
   <source>Bridge deck</source>
   <translation>桥面</translation>
  </message>
  <message>
   <source>Bring back the whole cloud</source>
   <translation>恢复整个点云</translation>
  </message>
  <message>
   <source>Building</source>
   <translation>建筑</translation>
  </message>
  <message>
   <source>Bulges</source>
   <translation>鼓包</translation>
  </message>
  <message>
   <source>Camera</source>
   <translation>摄影师</translation>
  </message>
  <message>
   <source>Cancel</source>
   <translation>取消</translation>
  </message>
  <message>
   <source>Cancel Work</source>
   <translation>取消计算</translation>
  </message>
  <message>
   <source>Cancelled. Press F5 to compute again.</source>
   <translation>已取消。按 F5 重新计算。</translation>
  </message>
  <message>
   <source>Candidate and its band</source>
   <translation>候选模型及其容差带</translation>
  </message>
  <message>
   <source>Cannot open the project {path}. {reason}</source>
   <translation>无法打开项目 {path}。{reason}</translation>
  </message>
  <message>
   <source>Cannot open {path}: {reason}.</source>
   <translation>无法打开 {path}：{reason}。</translation>
  </message>
  <message>
   <source>Cannot read the lesson {path}: {reason}</source>
   <translation>无法读取课程 {path}：{reason}</translation>
  </message>
  <message>
   <source>Cannot read {file}: {cause}</source>
   <translation>无法读取 {file}：{cause}</translation>
  </message>
  <message>
   <source>Cannot typeset the formula {tex}</source>
   <translation>无法排版公式 {tex}</translation>
  </message>
  <message>
   <source>Cannot write {file}: the name must end in one of {suffixes}.</source>
   <translation>无法写入 {file}：文件名必须以 {suffixes} 之一结尾。</translation>
  </message>
  <message>
   <source>Cannot write {file}: {cause}</source>
   <translation>无法写入 {file}：{cause}</translation>
  </message>
  <message>
   <source>Cat</source>
   <translation>猫</translation>
  </message>
  <message>
   <source>Cells</source>
   <translation>单元数</translation>
  </message>
  <message>
   <source>Cells (%)</source>
   <translation>单元（%）</translation>
  </message>
  <message>
   <source>Centre x</source>
   <translation>圆心 x</translation>
  </message>
  <message>
   <source>Centre y</source>
   <translation>圆心 y</translation>
  </message>
  <message>
   <source>Centreline</source>
   <translation>中心线</translation>
  </message>
  <message>
   <source>Chainage</source>
   <translation>里程</translation>
  </message>
  <message>
   <source>Chainage ({unit})</source>
   <translation>里程（{unit}）</translation>
  </message>
  <message>
   <source>Change</source>
   <translation>变化</translation>
  </message>
  <message>
   <source>Changed on disk, and read again: {names}.</source>
   <translation>文件已在磁盘上更改，已重新读取：{names}。</translation>
  </message>
  <message>
   <source>Changed on disk: {names}. The old contents are still shown. {reason}</source>
   <translation>文件已在磁盘上更改：{names}。当前仍显示旧内容。{reason}</translation>
  </message>
  <message>
   <source>Changed since the project was saved: {names}.</source>
   <translation>项目保存之后已改动：{names}。</translation>
  </message>
  <message>
   <source>Checkerboard</source>
   <translation>棋盘格</translation>
  </message>
  <message>
   <source>Choose a network to watch:</source>
   <translation>选择要观察的网络：</translation>
  </message>
  <message>
   <source>Choose a sample, or drop a file of your own on the window.</source>
   <translation>选择一个示例，或把你自己的文件拖到窗口上。</translation>
  </message>
  <message>
   <source>Choose a study above the picture.</source>
   <translation>请在图的上方选择一项研究。</translation>
  </message>
  <message>
   <source>Choose or type a value; empty means automatic.</source>
   <translation>选择或输入一个值；留空表示自动。</translation>
  </message>
  <message>
   <source>Choose three columns: x, y and z.</source>
   <translation>请选择三列：x、y 和 z。</translation>
  </message>
  <message>
   <source>Chosen</source>
   <translation>所选</translation>
  </message>
  <message>
   <source>Circle</source>
   <translation>圆</translation>
  </message>
  <message>
   <source>Circle RMS</source>
   <translation>圆的均方根误差</translation>
  </message>
  <message>
   <source>Circle radius</source>
   <translation>圆半径</translation>
  </message>
  <message>
   <source>Cividis</source>
   <translation>Cividis 蓝黄</translation>
  </message>
  <message>
   <source>Claim</source>
   <translation>论断</translation>
  </message>
  <message>
   <source>Class</source>
   <translation>类别</translation>
  </message>
  <message>
   <source>Class {code}</source>
   <translation>类别 {code}</translation>
  </message>
  <message>
   <source>Classes</source>
   <translation>类别</translation>
  </message>
  <message>
   <source>Classes to hide, by number or name, with commas.</source>
   <translation>要隐藏的类别，用编号或名称，以逗号分隔。</translation>
  </message>
  <message>
   <source>Classic experiment, 20 outliers</source>
   <translation>经典实验，20 个离群点</translation>
  </message>
  <message>
   <source>Classic experiment, 5 outliers</source>
   <translation>经典实验，5 个离群点</translation>
  </message>
  <message>
   <source>Classic experiment, no outliers</source>
   <translation>经典实验，无离群点</translation>
  </message>
  <message>
   <source>Clear</source>
   <translation>清除</translation>
  </message>
  <message>
   <source>Clear the List</source>
   <translation>清空列表</translation>
  </message>
  <message>
   <source>Clearance</source>
   <translation>限界</translation>
  </message>
  <message>
   <source>Click a face to see the training faces nearest to it.</source>
   <translation>点击一张脸，查看与它最近的训练人脸。</translation>
  </message>
  <message>
   <source>Click to apply that setting.</source>
   <translation>点击以应用该设置。</translation>
  </message>
  <message>
   <source>Click to set the range, the colours, or pass/fail bands</source>
   <translation>单击可设置范围、配色或合格判定区间</translation>
  </message>
  <message>
   <source>Click two points to measure their distance</source>
   <translation>点击两个点以测量距离</translation>
  </message>
  <message>
   <source>Clip</source>
   <translation>剖切</translation>
  </message>
  <message>
   <source>Closing once the files are written…</source>
   <translation>文件写完后即关闭…</translation>
  </message>
  <message>
   <source>Cloud with curvature</source>
   <translation>带曲率的点云</translation>
  </message>
  <message>
   <source>Cloud with deviations</source>
   <translation>带偏差的点云</translation>
  </message>
  <message>
   <source>Cloud with strays (synthetic)</source>
   <translation>带杂点的点群（合成）</translation>
  </message>
  <message>
   <source>Clouds</source>
   <translation>点云</translation>
  </message>
  <message>
   <source>Clouds: step {number}</source>
   <translation>点云：第 {number} 步</translation>
  </message>
  <message>
   <source>Coffee</source>
   <translation>咖啡</translation>
  </message>
  <message>
   <source>Colour</source>
   <translation>颜色</translation>
  </message>
  <message>
   <source>Colour by</source>
   <translation>着色依据</translation>
  </message>
  <message>
   <source>Colour image</source>
   <translation>彩色图像</translation>
  </message>
  <message>
   <source>Colour space</source>
   <translation>颜色空间</translation>
  </message>
  <message>
   <source>Colours</source>
   <translation>配色</translation>
  </message>
  <message>
   <source>Column {name} is read as text: it holds “{text}”.</source>
   <translation>列 {name} 按文本读取：其中含有“{text}”。</translation>
  </message>
  <message>
   <source>Column {name} mixes dates with other values.</source>
   <translation>列 {name} 中日期与其他值混杂。</translation>
  </message>
  <message>
   <source>Column {name} must hold one real value for each row.</source>
   <translation>列 {name} 的每一行必须只有一个实数值。</translation>
  </message>
  <message>
   <source>Column {name}: day, month and year cannot be told apart in “{text}”. Write dates as 2024-01-31, or add dd/mm or mm/dd to the column's name.</source>
   <translation>列 {name}：无法分辨“{text}”中的年、月、日。请把日期写成 2024-01-31，或在列名中加上 dd/mm 或 mm/dd。</translation>
  </message>
  <message>
   <source>Column {name}: “{one}” and “{other}” may be in different time zones. Give every time its offset, such as +01:00, or none.</source>
   <translation>列 {name}：“{one}”和“{other}”可能属于不同时区。请为每个时间都注明时差（如 +01:00），或都不注明。</translation>
  </message>
  <message>
   <source>Column {name}: “{text}” is not a date or time like the others.</source>
   <translation>列 {name}：“{text}”不是与其他值同类的日期或时间。</translation>
  </message>
  <message>
   <source>Columns</source>
   <translation>列</translation>
  </message>
  <message>
   <source>Compare</source>
   <translation>对比</translation>
  </message>
  <message>
   <source>Compare methods</source>
   <translation>比较各方法</translation>
  </message>
  <message>
   <source>Compare with</source>
   <translation>对比对象</translation>
  </message>
  <message>
   <source>Comparing the faces</source>
   <translation>正在比较人脸</translation>
  </message>
  <message>
   <source>Compiling fast code (first use only)</source>
   <translation>正在编译加速代码（仅首次使用）</translation>
  </message>
  <message>
   <source>Component</source>
   <translation>成分</translation>
  </message>
  <message>
   <source>Components</source>
   <translation>成分数</translation>
  </message>
  <message>
   <source>Compute Again</source>
   <translation>重新计算</translation>
  </message>
  <message>
   <source>Computed in {time}</source>
   <translation>计算用时 {time}</translation>
  </message>
  <message>
   <source>Computing</source>
   <translation>正在计算</translation>
  </message>
  <message>
   <source>Conductor</source>
   <translation>导线</translation>
  </message>
  <message>
   <source>Confidence</source>
   <translation>置信度</translation>
  </message>
  <message>
   <source>Constant, and so of no weight: {names}.</source>
   <translation>以下列为常数，不起作用：{names}。</translation>
  </message>
  <message>
   <source>Coordinate system</source>
   <translation>坐标系</translation>
  </message>
  <message>
   <source>Copy Figure</source>
   <translation>复制图形</translation>
  </message>
  <message>
   <source>Copy as Python</source>
   <translation>复制为 Python 脚本</translation>
  </message>
  <message>
   <source>Copy details</source>
   <translation>复制详情</translation>
  </message>
  <message>
   <source>Corner error</source>
   <translation>角点误差</translation>
  </message>
  <message>
   <source>Corner uncertainty</source>
   <translation>角点不确定度</translation>
  </message>
  <message>
   <source>Correct</source>
   <translation>正确率</translation>
  </message>
  <message>
   <source>Correct matches</source>
   <translation>正确匹配</translation>
  </message>
  <message>
   <source>Cosine</source>
   <translation>余弦</translation>
  </message>
  <message>
   <source>Count the chainage from the other end.</source>
   <translation>从另一端开始计算里程。</translation>
  </message>
  <message>
   <source>Coverage</source>
   <translation>覆盖率</translation>
  </message>
  <message>
   <source>Crop</source>
   <translation>裁剪</translation>
  </message>
  <message>
   <source>Curvature</source>
   <translation>曲率</translation>
  </message>
  <message>
   <source>Curvature PCA</source>
   <translation>曲率 PCA</translation>
  </message>
  <message>
   <source>Curvatures</source>
   <translation>曲率</translation>
  </message>
  <message>
   <source>Curved tunnel with a floor (synthetic)</source>
   <translation>带底板的曲线隧道（合成）</translation>
  </message>
  <message>
   <source>Curves</source>
   <translation>曲线</translation>
  </message>
  <message>
   <source>Cut a slice, and show it flat.</source>
   <translation>切出一个切片并摊平显示。</translation>
  </message>
  <message>
   <source>Cylinder</source>
   <translation>圆柱</translation>
  </message>
  <message>
   <source>DCT</source>
   <translation>DCT</translation>
  </message>
  <message>
   <source>Dark</source>
   <translation>深色</translation>
  </message>
  <message>
   <source>Data</source>
   <translation>数据</translation>
  </message>
  <message>
   <source>Data seed</source>
   <translation>数据种子</translation>
  </message>
  <message>
   <source>Date</source>
   <translation>日期</translation>
  </message>
  <message>
   <source>Decimal mark</source>
   <translation>小数点</translation>
  </message>
  <message>
   <source>Deepest bulge</source>
   <translation>最深鼓包</translation>
  </message>
  <message>
   <source>Default</source>
   <translation>默认</translation>
  </message>
  <message>
   <source>Defects</source>
   <translation>缺陷</translation>
  </message>
  <message>
   <source>Degrees</source>
   <translation>角度（°）</translation>
  </message>
  <message>
   <source>Depth</source>
   <translation>深度</translation>
  </message>
  <message>
   <source>Depth shading</source>
   <translation>深度明暗</translation>
  </message>
  <message>
   <source>Descriptor</source>
   <translation>描述子</translation>
  </message>
  <message>
   <source>Descriptor spectrum</source>
   <translation>描述子谱</translation>
  </message>
  <message>
   <source>Design</source>
   <translation>设计值</translation>
  </message>
  <message>
   <source>Design radius</source>
   <translation>设计半径</translation>
  </message>
  <message>
   <source>Deviation map</source>
   <translation>偏差图</translation>
  </message>
  <message>
   <source>Deviation map, with the bulges ringed</source>
   <translation>偏差展开图，鼓包已圈出</translation>
  </message>
  <message>
   <source>Deviation of the LS error</source>
   <translation>LS 误差的标准差</translation>
  </message>
  <message>
   <source>Deviation of the error</source>
   <translation>误差的标准差</translation>
  </message>
  <message>
   <source>Deviation, outwards</source>
   <translation>偏差（向外为正）</translation>
  </message>
  <message>
   <source>Deviations are from the tunnel's own typical profile.</source>
   <translation>偏差相对于隧道自身的典型断面。</translation>
  </message>
  <message>
   <source>Deviations are measured from it. Auto takes the fitted radius.</source>
   <translation>偏差以此为基准。“自动”采用拟合半径。</translation>
  </message>
  <message>
   <source>Diameter</source>
   <translation>直径</translation>
  </message>
  <message>
   <source>Did not hold</source>
   <translation>不成立</translation>
  </message>
  <message>
   <source>Difference of Gaussians</source>
   <translation>高斯差分</translation>
  </message>
  <message>
   <source>Direction</source>
   <translation>方向</translation>
  </message>
  <message>
   <source>Discard</source>
   <translation>放弃</translation>
  </message>
  <message>
   <source>Dismiss</source>
   <translation>关闭</translation>
  </message>
  <message>
   <source>Distance</source>
   <translation>距离</translation>
  </message>
  <message>
   <source>Distance from the model</source>
   <translation>到模型的距离</translation>
  </message>
  <message>
   <source>Distinct places</source>
   <translation>不同位置数</translation>
  </message>
  <message>
   <source>Drag</source>
   <translation>拖动</translation>
  </message>
  <message>
   <source>Drag a box to keep only the points behind it</source>
   <translation>拖出一个框，只保留框内的点</translation>
  </message>
  <message>
   <source>Drag a box to select the points behind it</source>
   <translation>拖出一个框，选择框内的点</translation>
  </message>
  <message>
   <source>Drag the two lines to show only the points between them</source>
   <translation>拖动两条线，只显示其间的点</translation>
  </message>
  <message>
   <source>Drag to light up these points; click to show all</source>
   <translation>拖动以高亮这些点；点击以显示全部</translation>
  </message>
  <message>
   <source>Drag to orbit, right-drag to pan, scroll to zoom, double-click to centre</source>
   <translation>拖动旋转，右键拖动平移，滚轮缩放，双击居中</translation>
  </message>
  <message>
   <source>Drag to turn the line</source>
   <translation>拖动以转动直线</translation>
  </message>
  <message>
   <source>Draw</source>
   <translation>抽样序号</translation>
  </message>
  <message>
   <source>Draw each shape's outline and number. Click a point to single out its shape.</source>
   <translation>画出每个形状的轮廓和编号。点击一个点可单独查看它所属的形状。</translation>
  </message>
  <message>
   <source>Draw in software</source>
   <translation>用软件绘制</translation>
  </message>
  <message>
   <source>Draw round the points to keep</source>
   <translation>圈出要保留的点</translation>
  </message>
  <message>
   <source>Draw with OpenGL</source>
   <translation>用 OpenGL 绘制</translation>
  </message>
  <message>
   <source>Draw {draw:,}: rejected as collinear or mirrored</source>
   <translation>第 {draw:,} 次抽样：因共线或镜像被拒绝</translation>
  </message>
  <message>
   <source>Draw {draw:,}: {count:,} inliers, best {best:,}</source>
   <translation>第 {draw:,} 次抽样：{count:,} 个内点，最佳 {best:,}</translation>
  </message>
  <message>
   <source>Drawing of the shapes</source>
   <translation>形状图纸</translation>
  </message>
  <message>
   <source>Drawing points on the faces</source>
   <translation>正在面上采点</translation>
  </message>
  <message>
   <source>Drawing samples</source>
   <translation>正在抽样</translation>
  </message>
  <message>
   <source>Drawings and tables</source>
   <translation>图纸和表格</translation>
  </message>
  <message>
   <source>Draws</source>
   <translation>抽样</translation>
  </message>
  <message>
   <source>Draws for 99% success</source>
   <translation>99% 成功所需抽样数</translation>
  </message>
  <message>
   <source>Draws made</source>
   <translation>已抽样次数</translation>
  </message>
  <message>
   <source>Drew inliers alone</source>
   <translation>抽到的全是内点</translation>
  </message>
  <message>
   <source>Drop strays</source>
   <translation>去除杂点</translation>
  </message>
  <message>
   <source>Dropped</source>
   <translation>已去除</translation>
  </message>
  <message>
   <source>E57 needs the pye57 package, which is not installed.</source>
   <translation>读取 E57 需要 pye57 软件包，但它尚未安装。</translation>
  </message>
  <message>
   <source>Each keeps the low band, of half the width and height. 0 is off.</source>
   <translation>每一层只保留低频子带，宽和高各减半。0 表示关闭。</translation>
  </message>
  <message>
   <source>Each person has only one image, which leaves none to test. Add a second.</source>
   <translation>每人只有一张图像，没有可供测试的图像。请再添加一张。</translation>
  </message>
  <message>
   <source>Each person's</source>
   <translation>每人各自的</translation>
  </message>
  <message>
   <source>Each step's worth</source>
   <translation>各步骤的作用</translation>
  </message>
  <message>
   <source>Edits</source>
   <translation>编辑数</translation>
  </message>
  <message>
   <source>Eigenfaces</source>
   <translation>特征脸</translation>
  </message>
  <message>
   <source>Eigenscope closed with unsaved work.</source>
   <translation>Eigenscope 关闭时有未保存的工作。</translation>
  </message>
  <message>
   <source>Eigenvalue</source>
   <translation>特征值</translation>
  </message>
  <message>
   <source>Eigenvalue threshold</source>
   <translation>特征值阈值</translation>
  </message>
  <message>
   <source>Eight components are best</source>
   <translation>八个成分最好</translation>
  </message>
  <message>
   <source>Ellipse</source>
   <translation>椭圆</translation>
  </message>
  <message>
   <source>Encoding</source>
   <translation>编码</translation>
  </message>
  <message>
   <source>Enlarges or shrinks the copy.</source>
   <translation>放大或缩小副本。</translation>
  </message>
  <message>
   <source>Envelope file</source>
   <translation>限界文件</translation>
  </message>
  <message>
   <source>Envelope…</source>
   <translation>限界…</translation>
  </message>
  <message>
   <source>Epochs</source>
   <translation>训练轮数</translation>
  </message>
  <message>
   <source>Equation</source>
   <translation>方程</translation>
  </message>
  <message>
   <source>Erase</source>
   <translation>擦除</translation>
  </message>
  <message>
   <source>Error</source>
   <translation>误差</translation>
  </message>
  <message>
   <source>Error (levels)</source>
   <translation>误差（灰度级）</translation>
  </message>
  <message>
   <source>Error against count for all four methods.</source>
   <translation>四种方法的误差随点数的变化。</translation>
  </message>
  <message>
   <source>Error map</source>
   <translation>误差图</translation>
  </message>
  <message>
   <source>Error-driven</source>
   <translation>误差驱动</translation>
  </message>
  <message>
   <source>Estimating normals</source>
   <translation>正在估计法向</translation>
  </message>
  <message>
   <source>Estimating the missing cells</source>
   <translation>正在估计缺失的单元格</translation>
  </message>
  <message>
   <source>Euclidean</source>
   <translation>欧氏</translation>
  </message>
  <message>
   <source>Every file is hidden.</source>
   <translation>所有文件都已隐藏。</translation>
  </message>
  <message>
   <source>Every method's RMS is over the same points: RANSAC's inliers.</source>
   <translation>各方法的均方根都按同一批点计算，即 RANSAC 的内点。</translation>
  </message>
  <message>
   <source>Every method's rate against people and against components, on the same splits.</source>
   <translation>在相同的划分上，各方法的识别率随人数和成分数的变化。</translation>
  </message>
  <message>
   <source>Every row is the same, so no direction stands out.</source>
   <translation>每一行都相同，因此没有突出的方向。</translation>
  </message>
  <message>
   <source>Every test face's match</source>
   <translation>每张测试人脸的匹配结果</translation>
  </message>
  <message>
   <source>Everything Eigenscope opens</source>
   <translation>Eigenscope 能打开的所有文件</translation>
  </message>
  <message>
   <source>Exact PCA</source>
   <translation>精确 PCA</translation>
  </message>
  <message>
   <source>Exact axes (2σ)</source>
   <translation>精确主轴（2σ）</translation>
  </message>
  <message>
   <source>Exaggerate</source>
   <translation>放大倍数</translation>
  </message>
  <message>
   <source>Explained</source>
   <translation>已解释</translation>
  </message>
  <message>
   <source>Export</source>
   <translation>导出</translation>
  </message>
  <message>
   <source>Exporting</source>
   <translation>正在导出</translation>
  </message>
  <message>
   <source>Extent in {axis}</source>
   <translation>{axis} 向范围</translation>
  </message>
  <message>
   <source>Faces</source>
   <translation>人脸</translation>
  </message>
  <message>
   <source>Faces must have shape (n, h, w) or (n, h, w, 3), not {shape}.</source>
   <translation>人脸数组的形状必须是 (n, h, w) 或 (n, h, w, 3)，而不是 {shape}。</translation>
  </message>
  <message>
   <source>Faded: rows with missing cells</source>
   <translation>浅色：有缺失值的行</translation>
  </message>
  <message>
   <source>Fewer points, the same shape.</source>
   <translation>更少的点，同样的形状。</translation>
  </message>
  <message>
   <source>Fewest inliers</source>
   <translation>最少内点数</translation>
  </message>
  <message>
   <source>Fields</source>
   <translation>字段</translation>
  </message>
  <message>
   <source>Figure</source>
   <translation>图形</translation>
  </message>
  <message>
   <source>Figure: {title}</source>
   <translation>图形：{title}</translation>
  </message>
  <message>
   <source>Figures</source>
   <translation>指标</translation>
  </message>
  <message>
   <source>Figure…</source>
   <translation>图形…</translation>
  </message>
  <message>
   <source>Filter by</source>
   <translation>筛选字段</translation>
  </message>
  <message>
   <source>Final fit</source>
   <translation>最终拟合</translation>
  </message>
  <message>
   <source>Final fit after {count:,} draws</source>
   <translation>{count:,} 次抽样后的最终拟合</translation>
  </message>
  <message>
   <source>Find the faces nearest to a photo. You can also drop one here.</source>
   <translation>查找与一张照片最近的人脸。也可以把照片拖到这里。</translation>
  </message>
  <message>
   <source>Finding keypoints</source>
   <translation>正在检测关键点</translation>
  </message>
  <message>
   <source>Finding neighbours</source>
   <translation>正在查找近邻</translation>
  </message>
  <message>
   <source>Finding strays</source>
   <translation>正在查找杂点</translation>
  </message>
  <message>
   <source>Finding the components</source>
   <translation>正在求主成分</translation>
  </message>
  <message>
   <source>First</source>
   <translation>第一张</translation>
  </message>
  <message>
   <source>First Photo and a Changed Copy</source>
   <translation>第一张照片及其变换副本</translation>
  </message>
  <message>
   <source>First kernel score</source>
   <translation>第一核得分</translation>
  </message>
  <message>
   <source>First radius</source>
   <translation>第一半径</translation>
  </message>
  <message>
   <source>First rows</source>
   <translation>前几行</translation>
  </message>
  <message>
   <source>Fisherfaces</source>
   <translation>Fisher 脸</translation>
  </message>
  <message>
   <source>Fit</source>
   <translation>适应窗口</translation>
  </message>
  <message>
   <source>Fit here</source>
   <translation>在此拟合</translation>
  </message>
  <message>
   <source>Fit only the shapes at these places. Choose Fit here, and click.</source>
   <translation>只拟合这些位置上的形状。选择“在此拟合”，然后点击。</translation>
  </message>
  <message>
   <source>Fit the winner again, to all of its inliers.</source>
   <translation>用胜出模型的全部内点重新拟合。</translation>
  </message>
  <message>
   <source>Fit view</source>
   <translation>适应窗口</translation>
  </message>
  <message>
   <source>Fitted places</source>
   <translation>拟合位置</translation>
  </message>
  <message>
   <source>Fitting patches</source>
   <translation>正在拟合曲面片</translation>
  </message>
  <message>
   <source>Fitting the centreline</source>
   <translation>正在拟合中心线</translation>
  </message>
  <message>
   <source>Flat</source>
   <translation>平坦</translation>
  </message>
  <message>
   <source>Flip</source>
   <translation>翻转</translation>
  </message>
  <message>
   <source>Flipped pieces</source>
   <translation>已翻转的面片</translation>
  </message>
  <message>
   <source>Forget the later steps</source>
   <translation>舍弃之后的步骤</translation>
  </message>
  <message>
   <source>Formula: 1 − (1 − wˢ)ᵏ</source>
   <translation>公式：1 − (1 − wˢ)ᵏ</translation>
  </message>
  <message>
   <source>Free</source>
   <translation>自由</translation>
  </message>
  <message>
   <source>From</source>
   <translation>从</translation>
  </message>
  <message>
   <source>From crown (°)</source>
   <translation>距拱顶（°）</translation>
  </message>
  <message>
   <source>From {count} of 128</source>
   <translation>由 128 维中的 {count} 维重建</translation>
  </message>
  <message>
   <source>Front</source>
   <translation>前视</translation>
  </message>
  <message>
   <source>Full Screen</source>
   <translation>全屏</translation>
  </message>
  <message>
   <source>Gap under the straightedge</source>
   <translation>靠尺下的间隙</translation>
  </message>
  <message>
   <source>Gaussian</source>
   <translation>高斯</translation>
  </message>
  <message>
   <source>Gaussian curvature K</source>
   <translation>高斯曲率 K</translation>
  </message>
  <message>
   <source>Gaussian-curvature PCA</source>
   <translation>高斯曲率 PCA</translation>
  </message>
  <message>
   <source>Generates other points of the same kind.</source>
   <translation>生成同一类型的另一组点。</translation>
  </message>
  <message>
   <source>Geometric fit</source>
   <translation>几何拟合</translation>
  </message>
  <message>
   <source>Give a folder with a subfolder for each person, and at most one photo.</source>
   <translation>请给出一个每人一个子文件夹的文件夹，外加至多一张照片。</translation>
  </message>
  <message>
   <source>Give a list of the values of {name} to sweep.</source>
   <translation>请给出要扫描的 {name} 取值列表。</translation>
  </message>
  <message>
   <source>Give either radius or neighbors, not both.</source>
   <translation>radius 和 neighbors 只能给出一个。</translation>
  </message>
  <message>
   <source>Give every column a variance of 1, whatever its unit.</source>
   <translation>不论单位，使每一列的方差都为 1。</translation>
  </message>
  <message>
   <source>Give one input: files, text, or one array or table.</source>
   <translation>请只给出一种输入：文件、文本，或一个数组或表格。</translation>
  </message>
  <message>
   <source>Give only one of count, tolerance and spacing.</source>
   <translation>count、tolerance 和 spacing 只能给出一个。</translation>
  </message>
  <message>
   <source>Global</source>
   <translation>全局</translation>
  </message>
  <message>
   <source>Go back</source>
   <translation>恢复</translation>
  </message>
  <message>
   <source>Go on with a cloud of this result, in every scan lab</source>
   <translation>在所有扫描实验中以此结果的一个点云继续</translation>
  </message>
  <message>
   <source>Go to the End</source>
   <translation>跳到末尾</translation>
  </message>
  <message>
   <source>Go to the Start</source>
   <translation>跳到开头</translation>
  </message>
  <message>
   <source>Go to the end (End)</source>
   <translation>跳到末尾（End）</translation>
  </message>
  <message>
   <source>Go to the start (Home)</source>
   <translation>跳到开头（Home）</translation>
  </message>
  <message>
   <source>Good</source>
   <translation>好</translation>
  </message>
  <message>
   <source>Good points</source>
   <translation>好点数</translation>
  </message>
  <message>
   <source>Grade</source>
   <translation>坡度</translation>
  </message>
  <message>
   <source>Gradient strength in 8 directions, in each of 4 × 4 cells</source>
   <translation>4 × 4 个单元中各 8 个方向的梯度强度</translation>
  </message>
  <message>
   <source>Graffiti, with the true homography</source>
   <translation>涂鸦，带真实单应矩阵</translation>
  </message>
  <message>
   <source>Grey</source>
   <translation>灰度</translation>
  </message>
  <message>
   <source>Grey image</source>
   <translation>灰度图像</translation>
  </message>
  <message>
   <source>Ground</source>
   <translation>地面</translation>
  </message>
  <message>
   <source>Guard wire</source>
   <translation>地线</translation>
  </message>
  <message>
   <source>Header</source>
   <translation>表头</translation>
  </message>
  <message>
   <source>Heading</source>
   <translation>方位角</translation>
  </message>
  <message>
   <source>Height</source>
   <translation>高度</translation>
  </message>
  <message>
   <source>Heights are converted from {old} to {new}, the unit of x and y.</source>
   <translation>高程已从 {old} 换算为 {new}，与 x、y 的单位一致。</translation>
  </message>
  <message>
   <source>Held</source>
   <translation>成立</translation>
  </message>
  <message>
   <source>Hide classes</source>
   <translation>隐藏类别</translation>
  </message>
  <message>
   <source>Hide the faces that were recognised.</source>
   <translation>隐藏已正确识别的人脸。</translation>
  </message>
  <message>
   <source>Hide the near side of the cloud</source>
   <translation>隐藏点云靠近观察者的一侧</translation>
  </message>
  <message>
   <source>Hide the points above this value.</source>
   <translation>隐藏高于此值的点。</translation>
  </message>
  <message>
   <source>Hide the points below this value.</source>
   <translation>隐藏低于此值的点。</translation>
  </message>
  <message>
   <source>High noise</source>
   <translation>高位噪点</translation>
  </message>
  <message>
   <source>High vegetation</source>
   <translation>高植被</translation>
  </message>
  <message>
   <source>Highest</source>
   <translation>最高</translation>
  </message>
  <message>
   <source>Hold planes and axes exactly level or plumb, and leave out those that are far from it.</source>
   <translation>使平面和轴线严格水平或铅垂，并略去相差很大的形状。</translation>
  </message>
  <message>
   <source>Hold round shapes at this radius, and leave out those that are far from it.</source>
   <translation>将圆形形状固定为此半径，并略去相差很大的形状。</translation>
  </message>
  <message>
   <source>Home</source>
   <translation>初始视角</translation>
  </message>
  <message>
   <source>Homography</source>
   <translation>单应矩阵</translation>
  </message>
  <message>
   <source>Horizontal</source>
   <translation>水平</translation>
  </message>
  <message>
   <source>Horizontal {across:.5g}   Vertical {up:.5g}</source>
   <translation>水平 {across:.5g}   垂直 {up:.5g}</translation>
  </message>
  <message>
   <source>Horseshoe</source>
   <translation>马蹄形</translation>
  </message>
  <message>
   <source>House and garden, in colour (synthetic)</source>
   <translation>房屋与花园，彩色（合成）</translation>
  </message>
  <message>
   <source>How a face becomes a few numbers.</source>
   <translation>一张脸如何变成几个数。</translation>
  </message>
  <message>
   <source>How a scanned surface bends at each of its points.</source>
   <translation>扫描表面在每一点处如何弯曲。</translation>
  </message>
  <message>
   <source>How far an inlier may land from its match, in the second image.</source>
   <translation>在第二张图像中，内点的落点与其匹配点的最大距离。</translation>
  </message>
  <message>
   <source>How features are compared.</source>
   <translation>特征的比较方式。</translation>
  </message>
  <message>
   <source>How many are kept to rebuild the rows. A share such as 0.95 keeps that much variance.</source>
   <translation>保留多少个成分来重建各行。输入 0.95 这样的比例，则保留相应比例的方差。</translation>
  </message>
  <message>
   <source>How many people take part, from the first on.</source>
   <translation>从第一个人起，共有多少人参与。</translation>
  </message>
  <message>
   <source>How many points are generated.</source>
   <translation>生成多少个点。</translation>
  </message>
  <message>
   <source>How many points to generate on the true model.</source>
   <translation>在真实模型上生成多少个点。</translation>
  </message>
  <message>
   <source>How many stray points to generate.</source>
   <translation>生成多少个离群点。</translation>
  </message>
  <message>
   <source>How the components are found.</source>
   <translation>求成分的方法。</translation>
  </message>
  <message>
   <source>How the points to keep are chosen.</source>
   <translation>如何选择要保留的点。</translation>
  </message>
  <message>
   <source>Huber</source>
   <translation>Huber</translation>
  </message>
  <message>
   <source>If it is no data, skip the rows above the table.</source>
   <translation>如果它不是数据，请跳过表格上方的行。</translation>
  </message>
  <message>
   <source>Image</source>
   <translation>图像</translation>
  </message>
  <message>
   <source>Images</source>
   <translation>图像</translation>
  </message>
  <message>
   <source>Images a person</source>
   <translation>每人图像数</translation>
  </message>
  <message>
   <source>In signed pictures, mid-grey is zero.</source>
   <translation>在带符号的图中，中灰表示零。</translation>
  </message>
  <message>
   <source>In the slice</source>
   <translation>切片内</translation>
  </message>
  <message>
   <source>Inlier band</source>
   <translation>内点带</translation>
  </message>
  <message>
   <source>Inliers</source>
   <translation>内点</translation>
  </message>
  <message>
   <source>Inliers: {count:,}</source>
   <translation>内点：{count:,}</translation>
  </message>
  <message>
   <source>Input</source>
   <translation>输入</translation>
  </message>
  <message>
   <source>Inside</source>
   <translation>洞内</translation>
  </message>
  <message>
   <source>Inspect</source>
   <translation>检测</translation>
  </message>
  <message>
   <source>Instead of a share, keep enough points that no surface error exceeds this.</source>
   <translation>不按比例，而是保留足够多的点，使表面误差都不超过此值。</translation>
  </message>
  <message>
   <source>Instead of a share, keep points that are at least this far apart.</source>
   <translation>不按比例，而是保留彼此至少相距这么远的点。</translation>
  </message>
  <message>
   <source>Insulator</source>
   <translation>绝缘子</translation>
  </message>
  <message>
   <source>Intercept</source>
   <translation>截距</translation>
  </message>
  <message>
   <source>Interquartile range of H</source>
   <translation>H 的四分位距</translation>
  </message>
  <message>
   <source>Intrusions</source>
   <translation>侵限</translation>
  </message>
  <message>
   <source>It beats eigenfaces</source>
   <translation>它优于特征脸</translation>
  </message>
  <message>
   <source>It does not begin like a {format} file.</source>
   <translation>它的开头不像 {format} 文件。</translation>
  </message>
  <message>
   <source>It has more than {most} megapixels.</source>
   <translation>它超过了 {most} 百万像素。</translation>
  </message>
  <message>
   <source>It has no faces to draw points on.</source>
   <translation>它没有可供采点的面。</translation>
  </message>
  <message>
   <source>It holds no points.</source>
   <translation>其中没有点。</translation>
  </message>
  <message>
   <source>It holds no rows of numbers.</source>
   <translation>其中没有数值行。</translation>
  </message>
  <message>
   <source>It holds {count:,} lines and arcs.</source>
   <translation>其中有 {count:,} 条直线和圆弧。</translation>
  </message>
  <message>
   <source>It holds {count} separate lines or outlines; keep only the one wanted.</source>
   <translation>其中有 {count} 条互不相连的线或轮廓；请只保留需要的一条。</translation>
  </message>
  <message>
   <source>It is a folder or a device, not a file.</source>
   <translation>它是文件夹或设备，不是文件。</translation>
  </message>
  <message>
   <source>It is not an image of a known format.</source>
   <translation>它不是已知格式的图像。</translation>
  </message>
  <message>
   <source>It is of an unknown format, or its encoding must be chosen.</source>
   <translation>文件格式未知，或需要指定编码。</translation>
  </message>
  <message>
   <source>It is of an unknown format: not a whole KITTI or nuScenes sweep.</source>
   <translation>文件格式未知：不是完整的 KITTI 或 nuScenes 扫描帧。</translation>
  </message>
  <message>
   <source>It is protected by a password.</source>
   <translation>文件受密码保护。</translation>
  </message>
  <message>
   <source>It uses {feature}, which Eigenscope does not read. Export it without that.</source>
   <translation>文件使用了 {feature}，Eigenscope 无法读取。请关闭该功能后重新导出。</translation>
  </message>
  <message>
   <source>It was saved by a newer Eigenscope; please update.</source>
   <translation>它由更新版本的 Eigenscope 保存；请升级。</translation>
  </message>
  <message>
   <source>Iterations</source>
   <translation>迭代次数</translation>
  </message>
  <message>
   <source>Its contents need {size:,.1f} GB of memory, and {free:,.1f} GB is free.</source>
   <translation>其内容需要 {size:,.1f} GB 内存，而可用内存为 {free:,.1f} GB。</translation>
  </message>
  <message>
   <source>Its process died, perhaps for lack of memory.</source>
   <translation>处理它的进程已终止，可能是内存不足。</translation>
  </message>
  <message>
   <source>K alone</source>
   <translation>仅用 K</translation>
  </message>
  <message>
   <source>Keep</source>
   <translation>保留比例</translation>
  </message>
  <message>
   <source>Keep shown</source>
   <translation>保留所示</translation>
  </message>
  <message>
   <source>Keep slice</source>
   <translation>保留切片</translation>
  </message>
  <message>
   <source>Keep this result, to compare others with.</source>
   <translation>保留这个结果，以便与其他结果对比。</translation>
  </message>
  <message>
   <source>Kept</source>
   <translation>已保留</translation>
  </message>
  <message>
   <source>Kept and dropped</source>
   <translation>保留与去除</translation>
  </message>
  <message>
   <source>Kept: {share:.2%}</source>
   <translation>已保留：{share:.2%}</translation>
  </message>
  <message>
   <source>Kernel PCA</source>
   <translation>核 PCA</translation>
  </message>
  <message>
   <source>Kernel scores</source>
   <translation>核得分</translation>
  </message>
  <message>
   <source>Kernel width</source>
   <translation>核宽度</translation>
  </message>
  <message>
   <source>Keyboard Shortcuts</source>
   <translation>键盘快捷键</translation>
  </message>
  <message>
   <source>Keypoint</source>
   <translation>关键点</translation>
  </message>
  <message>
   <source>Keypoints</source>
   <translation>关键点</translation>
  </message>
  <message>
   <source>Keypoints, first</source>
   <translation>关键点（第一张）</translation>
  </message>
  <message>
   <source>Keypoints, second</source>
   <translation>关键点（第二张）</translation>
  </message>
  <message>
   <source>Keypoints: click one</source>
   <translation>关键点：请点击一个</translation>
  </message>
  <message>
   <source>Kind of noise</source>
   <translation>噪声类型</translation>
  </message>
  <message>
   <source>LS error</source>
   <translation>LS 误差</translation>
  </message>
  <message>
   <source>Labs</source>
   <translation>实验</translation>
  </message>
  <message>
   <source>Language</source>
   <translation>语言</translation>
  </message>
  <message>
   <source>Largest error</source>
   <translation>最大误差</translation>
  </message>
  <message>
   <source>Largest gap</source>
   <translation>最大间隙</translation>
  </message>
  <message>
   <source>Largest ovality</source>
   <translation>最大椭圆度</translation>
  </message>
  <message>
   <source>Largest sway</source>
   <translation>最大横移</translation>
  </message>
  <message>
   <source>Laser sweep of a street</source>
   <translation>街道的激光扫描</translation>
  </message>
  <message>
   <source>Lasso</source>
   <translation>套索</translation>
  </message>
  <message>
   <source>Later ones</source>
   <translation>其后的成分</translation>
  </message>
  <message>
   <source>Lateral weights</source>
   <translation>侧向权重</translation>
  </message>
  <message>
   <source>Learning</source>
   <translation>学习</translation>
  </message>
  <message>
   <source>Learning rate</source>
   <translation>学习率</translation>
  </message>
  <message>
   <source>Least per cell</source>
   <translation>每单元最少点数</translation>
  </message>
  <message>
   <source>Least spacing</source>
   <translation>最小间距</translation>
  </message>
  <message>
   <source>Least squares</source>
   <translation>最小二乘</translation>
  </message>
  <message>
   <source>Least squares against RANSAC, on lines and circles.</source>
   <translation>在直线和圆上比较最小二乘与 RANSAC。</translation>
  </message>
  <message>
   <source>Least support</source>
   <translation>最小支持度</translation>
  </message>
  <message>
   <source>Left</source>
   <translation>左视</translation>
  </message>
  <message>
   <source>Left out as identifiers: {names}.</source>
   <translation>作为编号而未参与分析：{names}。</translation>
  </message>
  <message>
   <source>Length</source>
   <translation>长度</translation>
  </message>
  <message>
   <source>Lengths are in the file's own units: {units}.</source>
   <translation>长度采用文件自己的单位：{units}。</translation>
  </message>
  <message>
   <source>Lesson</source>
   <translation>课程</translation>
  </message>
  <message>
   <source>Level</source>
   <translation>层</translation>
  </message>
  <message>
   <source>Leverage points</source>
   <translation>杠杆点</translation>
  </message>
  <message>
   <source>Light</source>
   <translation>浅色</translation>
  </message>
  <message>
   <source>Lighting</source>
   <translation>光照</translation>
  </message>
  <message>
   <source>Line</source>
   <translation>直线</translation>
  </message>
  <message>
   <source>Line {line} has a quote that never closes, or a cell of over {most:,} characters.</source>
   <translation>第 {line} 行有未闭合的引号，或有超过 {most:,} 个字符的单元格。</translation>
  </message>
  <message>
   <source>Line {line} has {found} values where the others have {expected}.</source>
   <translation>第 {line} 行有 {found} 个值，而其他行有 {expected} 个。</translation>
  </message>
  <message>
   <source>Line {line} holds text among rows of numbers: “{text}”.</source>
   <translation>第 {line} 行是夹在数值行之间的文本：“{text}”。</translation>
  </message>
  <message>
   <source>Line {line} is incomplete or malformed: “{text}”.</source>
   <translation>第 {line} 行不完整或格式有误：“{text}”。</translation>
  </message>
  <message>
   <source>Line {line} is longer than the header. If “{text}” is one value, quote it.</source>
   <translation>第 {line} 行比表头长。如果“{text}”是一个值，请给它加上引号。</translation>
  </message>
  <message>
   <source>Line {line}, column {name}: the formula has no stored value. Recalculate the workbook in a spreadsheet program, and save it.</source>
   <translation>第 {line} 行，{name} 列：公式没有保存计算结果。请在电子表格软件中重新计算并保存。</translation>
  </message>
  <message>
   <source>Line {line}, column {name}: “{text}” has another decimal mark.</source>
   <translation>第 {line} 行，列 {name}：“{text}”使用了另一种小数点。</translation>
  </message>
  <message>
   <source>Line {line}, column {name}: “{text}” is not a number.</source>
   <translation>第 {line} 行，列 {name}：“{text}”不是数。</translation>
  </message>
  <message>
   <source>Line {line}, column {name}: “{text}” is not in {unit}, as the rows above are.</source>
   <translation>第 {line} 行，列 {name}：“{text}”的单位不是上面各行所用的 {unit}。</translation>
  </message>
  <message>
   <source>Linear loading</source>
   <translation>线性载荷</translation>
  </message>
  <message>
   <source>Linear scores</source>
   <translation>线性得分</translation>
  </message>
  <message>
   <source>Lines</source>
   <translation>直线</translation>
  </message>
  <message>
   <source>Lining</source>
   <translation>衬砌</translation>
  </message>
  <message>
   <source>Load this step's sample and settings.</source>
   <translation>载入这一步的示例和设置。</translation>
  </message>
  <message>
   <source>Loading</source>
   <translation>载荷</translation>
  </message>
  <message>
   <source>Loadings</source>
   <translation>载荷</translation>
  </message>
  <message>
   <source>Locate {name}</source>
   <translation>查找 {name}</translation>
  </message>
  <message>
   <source>Locate…</source>
   <translation>查找…</translation>
  </message>
  <message>
   <source>Looking for a tunnel</source>
   <translation>正在寻找隧道</translation>
  </message>
  <message>
   <source>Looking for shapes</source>
   <translation>正在寻找形状</translation>
  </message>
  <message>
   <source>Low noise</source>
   <translation>低位噪点</translation>
  </message>
  <message>
   <source>Low vegetation</source>
   <translation>低植被</translation>
  </message>
  <message>
   <source>Lowest</source>
   <translation>最低</translation>
  </message>
  <message>
   <source>Map</source>
   <translation>展开图</translation>
  </message>
  <message>
   <source>Margin in points</source>
   <translation>差距（百分点）</translation>
  </message>
  <message>
   <source>Match</source>
   <translation>匹配</translation>
  </message>
  <message>
   <source>Match two photos and find the homography between them.</source>
   <translation>匹配两张照片，并求出它们之间的单应矩阵。</translation>
  </message>
  <message>
   <source>Matches</source>
   <translation>匹配</translation>
  </message>
  <message>
   <source>Matching changed copies</source>
   <translation>正在匹配变换副本</translation>
  </message>
  <message>
   <source>Matching descriptors</source>
   <translation>正在匹配描述子</translation>
  </message>
  <message>
   <source>Matching takes one photo, or two and perhaps their true homography.</source>
   <translation>匹配需要一张照片，或两张照片（可附带其真实单应矩阵）。</translation>
  </message>
  <message>
   <source>Matching time</source>
   <translation>匹配用时</translation>
  </message>
  <message>
   <source>Mean</source>
   <translation>均值</translation>
  </message>
  <message>
   <source>Mean curvature H</source>
   <translation>平均曲率 H</translation>
  </message>
  <message>
   <source>Mean face</source>
   <translation>平均脸</translation>
  </message>
  <message>
   <source>Mean ± standard deviation over {n} seeds</source>
   <translation>{n} 个种子的均值 ± 标准差</translation>
  </message>
  <message>
   <source>Means over {count} random splits, training on {images} a person. Bands are ±1 SD.</source>
   <translation>{count} 次随机划分的均值，每人 {images} 张用于训练。色带为 ±1 个标准差。</translation>
  </message>
  <message>
   <source>Measure</source>
   <translation>测量</translation>
  </message>
  <message>
   <source>Measurements: two compounds in wine</source>
   <translation>测量数据：葡萄酒中的两种成分</translation>
  </message>
  <message>
   <source>Measuring SSIM</source>
   <translation>正在计算 SSIM</translation>
  </message>
  <message>
   <source>Measuring deviations</source>
   <translation>正在测量偏差</translation>
  </message>
  <message>
   <source>Measuring sizes…</source>
   <translation>正在测量大小…</translation>
  </message>
  <message>
   <source>Measuring the error</source>
   <translation>正在测量误差</translation>
  </message>
  <message>
   <source>Median H</source>
   <translation>H 的中位数</translation>
  </message>
  <message>
   <source>Median K</source>
   <translation>K 的中位数</translation>
  </message>
  <message>
   <source>Median k₁</source>
   <translation>k₁ 的中位数</translation>
  </message>
  <message>
   <source>Median k₂</source>
   <translation>k₂ 的中位数</translation>
  </message>
  <message>
   <source>Medium vegetation</source>
   <translation>中等植被</translation>
  </message>
  <message>
   <source>Meshes as surfaces</source>
   <translation>网格显示为曲面</translation>
  </message>
  <message>
   <source>Method</source>
   <translation>方法</translation>
  </message>
  <message>
   <source>Methods</source>
   <translation>方法</translation>
  </message>
  <message>
   <source>Minimal</source>
   <translation>极小曲面</translation>
  </message>
  <message>
   <source>Missing cells: {n} of {count}</source>
   <translation>缺失值：{count} 个中的 {n} 个</translation>
  </message>
  <message>
   <source>Mistakes</source>
   <translation>错误数</translation>
  </message>
  <message>
   <source>Mistakes only</source>
   <translation>只看错误</translation>
  </message>
  <message>
   <source>Model</source>
   <translation>模型</translation>
  </message>
  <message>
   <source>Model {number}</source>
   <translation>模型 {number}</translation>
  </message>
  <message>
   <source>Models</source>
   <translation>模型数量</translation>
  </message>
  <message>
   <source>More</source>
   <translation>更多</translation>
  </message>
  <message>
   <source>Moves the section along the tunnel.</source>
   <translation>沿隧道移动断面。</translation>
  </message>
  <message>
   <source>Multiplies the copy's brightness; white clips.</source>
   <translation>副本亮度的倍数；超过白色的部分会被截断。</translation>
  </message>
  <message>
   <source>Narrow the cloud to these points, for every scan lab. Undo brings the rest back.</source>
   <translation>在所有扫描实验中只保留这些点。撤销可恢复其余的点。</translation>
  </message>
  <message>
   <source>Nearest</source>
   <translation>最近</translation>
  </message>
  <message>
   <source>Nearest to {file}</source>
   <translation>与 {file} 最近</translation>
  </message>
  <message>
   <source>Nearest training faces</source>
   <translation>最近的训练人脸</translation>
  </message>
  <message>
   <source>Nearest ÷ second-nearest distance</source>
   <translation>最近距离 ÷ 次近距离</translation>
  </message>
  <message>
   <source>Neighbours</source>
   <translation>近邻数</translation>
  </message>
  <message>
   <source>Neighbours and patch</source>
   <translation>近邻与曲面片</translation>
  </message>
  <message>
   <source>Network</source>
   <translation>网络</translation>
  </message>
  <message>
   <source>Networks against the DCT</source>
   <translation>网络与 DCT 的对比</translation>
  </message>
  <message>
   <source>Networks against the DCT on this photo in grey at 256×256, with M = 4, 8 and 16.</source>
   <translation>在这张照片的 256×256 灰度图上比较网络与 DCT，M = 4、8 和 16。</translation>
  </message>
  <message>
   <source>Neuron learning</source>
   <translation>正在学习的神经元</translation>
  </message>
  <message>
   <source>Neuron {number}</source>
   <translation>神经元 {number}</translation>
  </message>
  <message>
   <source>Never classified</source>
   <translation>从未分类</translation>
  </message>
  <message>
   <source>New Project</source>
   <translation>新建项目</translation>
  </message>
  <message>
   <source>Next</source>
   <translation>下一步</translation>
  </message>
  <message>
   <source>Next Lesson Step</source>
   <translation>课程下一步</translation>
  </message>
  <message>
   <source>No Dask scheduler answers at {address}.</source>
   <translation>{address} 处没有 Dask 调度器响应。</translation>
  </message>
  <message>
   <source>No answer</source>
   <translation>无结果</translation>
  </message>
  <message>
   <source>No driver for OpenGL 3.2 was found.</source>
   <translation>未找到 OpenGL 3.2 的驱动程序。</translation>
  </message>
  <message>
   <source>No four points define a homography: they are collinear, repeated or mirrored.</source>
   <translation>没有四个点能确定单应矩阵：它们共线、重复或互为镜像。</translation>
  </message>
  <message>
   <source>No homography</source>
   <translation>没有单应矩阵</translation>
  </message>
  <message>
   <source>No one is close to {file}.</source>
   <translation>没有人与 {file} 相近。</translation>
  </message>
  <message>
   <source>No point has enough neighbours on a surface.</source>
   <translation>没有哪个点在表面上有足够的近邻。</translation>
  </message>
  <message>
   <source>No reliable model. {reason}</source>
   <translation>没有可靠的模型。{reason}</translation>
  </message>
  <message>
   <source>No shape is near the direction or the radius that is held.</source>
   <translation>没有形状接近所固定的方向或半径。</translation>
  </message>
  <message>
   <source>No tunnel or pipe was found in this cloud.</source>
   <translation>此点云中未找到隧道或管道。</translation>
  </message>
  <message>
   <source>No wavelet</source>
   <translation>不用小波</translation>
  </message>
  <message>
   <source>Noise</source>
   <translation>噪声</translation>
  </message>
  <message>
   <source>Noise alone</source>
   <translation>纯噪声</translation>
  </message>
  <message>
   <source>None</source>
   <translation>无</translation>
  </message>
  <message>
   <source>None found.</source>
   <translation>未发现。</translation>
  </message>
  <message>
   <source>Nonlinear Sanger</source>
   <translation>非线性 Sanger</translation>
  </message>
  <message>
   <source>Normal</source>
   <translation>法向</translation>
  </message>
  <message>
   <source>Not lining</source>
   <translation>非衬砌</translation>
  </message>
  <message>
   <source>Not measured</source>
   <translation>未测到</translation>
  </message>
  <message>
   <source>Notes</source>
   <translation>说明</translation>
  </message>
  <message>
   <source>Notice</source>
   <translation>注意观察</translation>
  </message>
  <message>
   <source>Now</source>
   <translation>当前</translation>
  </message>
  <message>
   <source>Numbers a face</source>
   <translation>每张脸的数值个数</translation>
  </message>
  <message>
   <source>Numbers kept for each block, over all its channels.</source>
   <translation>每个图块保留的数值个数（含所有通道）。</translation>
  </message>
  <message>
   <source>Numbers kept of each descriptor's 128.</source>
   <translation>每个描述子的 128 个数中保留的个数。</translation>
  </message>
  <message>
   <source>Numeric columns</source>
   <translation>数值列</translation>
  </message>
  <message>
   <source>ORL faces</source>
   <translation>ORL 人脸</translation>
  </message>
  <message>
   <source>Occupied cells of the grid. Each has a PCA of its own.</source>
   <translation>网格中有点的单元数。每个单元各做一次 PCA。</translation>
  </message>
  <message>
   <source>Octave</source>
   <translation>组</translation>
  </message>
  <message>
   <source>Of each person; the others are tested.</source>
   <translation>每人用于训练的张数；其余用于测试。</translation>
  </message>
  <message>
   <source>Of the design profile.</source>
   <translation>设计断面的尺寸。</translation>
  </message>
  <message>
   <source>Of the slice. Auto is about a hundredth of the cloud's extent.</source>
   <translation>切片的厚度。自动时约为点云范围的百分之一。</translation>
  </message>
  <message>
   <source>Offset</source>
   <translation>偏移</translation>
  </message>
  <message>
   <source>Oja</source>
   <translation>Oja</translation>
  </message>
  <message>
   <source>Oja's rule has one neuron, so it keeps one component.</source>
   <translation>Oja 规则只有一个神经元，因此只保留一个成分。</translation>
  </message>
  <message>
   <source>On the same split</source>
   <translation>在同一划分上</translation>
  </message>
  <message>
   <source>One image a person has no scatter, so the global mean is used.</source>
   <translation>每人一张图像时没有类内散布，因此改用全局均值。</translation>
  </message>
  <message>
   <source>One photo and a changed copy</source>
   <translation>一张照片及其变换副本</translation>
  </message>
  <message>
   <source>One row in {step} is shown; the CSV has all.</source>
   <translation>每 {step} 行显示一行；CSV 中有全部数据。</translation>
  </message>
  <message>
   <source>Only components with a larger eigenvalue add to a point's score.</source>
   <translation>只有特征值更大的成分才计入点的得分。</translation>
  </message>
  <message>
   <source>Only {share:.0%} of the clear matches in the overlap agree.</source>
   <translation>重叠区域内的明确匹配只有 {share:.0%} 一致。</translation>
  </message>
  <message>
   <source>Open</source>
   <translation>打开</translation>
  </message>
  <message>
   <source>Open Recent</source>
   <translation>最近打开</translation>
  </message>
  <message>
   <source>Open a Folder of People</source>
   <translation>打开人脸文件夹</translation>
  </message>
  <message>
   <source>Open a Folder of People…</source>
   <translation>打开人脸文件夹…</translation>
  </message>
  <message>
   <source>Open a file of the design</source>
   <translation>打开设计文件</translation>
  </message>
  <message>
   <source>Open your own data in this lab.</source>
   <translation>在这个实验中打开你自己的数据。</translation>
  </message>
  <message>
   <source>Opening</source>
   <translation>正在打开</translation>
  </message>
  <message>
   <source>Open…</source>
   <translation>打开…</translation>
  </message>
  <message>
   <source>Orienting normals</source>
   <translation>正在统一法向</translation>
  </message>
  <message>
   <source>Original</source>
   <translation>原图</translation>
  </message>
  <message>
   <source>Original (click a block)</source>
   <translation>原图（点击一个图块）</translation>
  </message>
  <message>
   <source>Other</source>
   <translation>其他</translation>
  </message>
  <message>
   <source>Out of tolerance in {count} place(s)</source>
   <translation>有 {count} 处超出容差</translation>
  </message>
  <message>
   <source>Outliers</source>
   <translation>离群点</translation>
  </message>
  <message>
   <source>Outliers: {count:,}</source>
   <translation>离群点：{count:,}</translation>
  </message>
  <message>
   <source>Outlines</source>
   <translation>轮廓</translation>
  </message>
  <message>
   <source>Outside the tolerance of {tolerance} ({listed}).</source>
   <translation>超出容差 {tolerance}（{listed}）。</translation>
  </message>
  <message>
   <source>Ovality</source>
   <translation>椭圆度</translation>
  </message>
  <message>
   <source>Over- and underbreak</source>
   <translation>超欠挖</translation>
  </message>
  <message>
   <source>Overbreak</source>
   <translation>超挖</translation>
  </message>
  <message>
   <source>Overbreak {over}, underbreak {under}</source>
   <translation>超挖 {over}，欠挖 {under}</translation>
  </message>
  <message>
   <source>Overlay</source>
   <translation>叠加</translation>
  </message>
  <message>
   <source>PCA</source>
   <translation>PCA</translation>
  </message>
  <message>
   <source>PCA needs at least two rows and one column of numbers.</source>
   <translation>PCA 至少需要两行、一列数值。</translation>
  </message>
  <message>
   <source>PCA, the DCT and JPEG at equal numbers of real bytes.</source>
   <translation>在实际字节数相同时比较 PCA、DCT 和 JPEG。</translation>
  </message>
  <message>
   <source>PCA-SIFT against SIFT</source>
   <translation>PCA-SIFT 与 SIFT 的对比</translation>
  </message>
  <message>
   <source>PCA-SIFT, 20 dimensions</source>
   <translation>PCA-SIFT，20 维</translation>
  </message>
  <message>
   <source>PSNR</source>
   <translation>PSNR</translation>
  </message>
  <message>
   <source>Parallel</source>
   <translation>平行投影</translation>
  </message>
  <message>
   <source>Parameters</source>
   <translation>参数</translation>
  </message>
  <message>
   <source>Pass or fail</source>
   <translation>合格判定</translation>
  </message>
  <message>
   <source>Passes</source>
   <translation>轮数</translation>
  </message>
  <message>
   <source>Passes over the samples; under APEX, for each neuron.</source>
   <translation>遍历样本的轮数；对 APEX 而言是每个神经元的轮数。</translation>
  </message>
  <message>
   <source>Paste a Table</source>
   <translation>粘贴表格</translation>
  </message>
  <message>
   <source>Pasted table</source>
   <translation>粘贴的表格</translation>
  </message>
  <message>
   <source>Patch radius</source>
   <translation>曲面片半径</translation>
  </message>
  <message>
   <source>Patch, {degrees:.0f}°</source>
   <translation>图块，{degrees:.0f}°</translation>
  </message>
  <message>
   <source>Peak</source>
   <translation>峰</translation>
  </message>
  <message>
   <source>People</source>
   <translation>人数</translation>
  </message>
  <message>
   <source>People who train on fewer images: {count}.</source>
   <translation>训练图像较少的人数：{count}。</translation>
  </message>
  <message>
   <source>Per day</source>
   <translation>每天</translation>
  </message>
  <message>
   <source>Per hour</source>
   <translation>每小时</translation>
  </message>
  <message>
   <source>Per year</source>
   <translation>每年</translation>
  </message>
  <message>
   <source>Perpendicular</source>
   <translation>垂直方向</translation>
  </message>
  <message>
   <source>Person</source>
   <translation>人</translation>
  </message>
  <message>
   <source>Perspective</source>
   <translation>透视</translation>
  </message>
  <message>
   <source>Photos</source>
   <translation>照片</translation>
  </message>
  <message>
   <source>Photos that could not be read: {count}.</source>
   <translation>无法读取的照片：{count} 张。</translation>
  </message>
  <message>
   <source>Photo…</source>
   <translation>照片…</translation>
  </message>
  <message>
   <source>Pictures</source>
   <translation>图像</translation>
  </message>
  <message>
   <source>Pin</source>
   <translation>固定</translation>
  </message>
  <message>
   <source>Pin a result, then change something: the differences appear here.</source>
   <translation>固定一个结果，再改动一些设置：差异会显示在这里。</translation>
  </message>
  <message>
   <source>Pin {n}</source>
   <translation>固定结果 {n}</translation>
  </message>
  <message>
   <source>Pinned</source>
   <translation>已固定</translation>
  </message>
  <message>
   <source>Pinned results</source>
   <translation>已固定的结果</translation>
  </message>
  <message>
   <source>Pipeline</source>
   <translation>流程</translation>
  </message>
  <message>
   <source>Pit</source>
   <translation>坑</translation>
  </message>
  <message>
   <source>Places, each x y z, whose piece of surface is turned inside out.</source>
   <translation>若干位置（各为 x y z），其所在的面片将被内外翻转。</translation>
  </message>
  <message>
   <source>Plain SIFT</source>
   <translation>普通 SIFT</translation>
  </message>
  <message>
   <source>Plain matching fell short, so one photo was straightened and searched again.</source>
   <translation>普通匹配不够理想，因此把一张照片校正后重新搜索。</translation>
  </message>
  <message>
   <source>Plane</source>
   <translation>平面</translation>
  </message>
  <message>
   <source>Planes, cylinders and spheres in a scan.</source>
   <translation>扫描中的平面、圆柱和球。</translation>
  </message>
  <message>
   <source>Plasma</source>
   <translation>Plasma 紫黄</translation>
  </message>
  <message>
   <source>Play or Pause</source>
   <translation>播放或暂停</translation>
  </message>
  <message>
   <source>Play or pause (Space)</source>
   <translation>播放或暂停（空格）</translation>
  </message>
  <message>
   <source>Plot any figure against one or two parameters.</source>
   <translation>绘制任一指标随一个或两个参数的变化。</translation>
  </message>
  <message>
   <source>Plumb</source>
   <translation>铅垂</translation>
  </message>
  <message>
   <source>Point size</source>
   <translation>点的大小</translation>
  </message>
  <message>
   <source>Points</source>
   <translation>点数</translation>
  </message>
  <message>
   <source>Points (%)</source>
   <translation>点数（%）</translation>
  </message>
  <message>
   <source>Points in the neighbourhood, while the radius is on auto.</source>
   <translation>半径为“自动”时，邻域中的点数。</translation>
  </message>
  <message>
   <source>Points kept</source>
   <translation>保留点数</translation>
  </message>
  <message>
   <source>Points much farther apart than this have nothing in common.</source>
   <translation>相距远大于此值的点之间没有相似性。</translation>
  </message>
  <message>
   <source>Points of each cell that outlast all others, so that smooth walls do not empty.</source>
   <translation>每个单元中最后才去除的点数，以免光滑的壁面被清空。</translation>
  </message>
  <message>
   <source>Points on faces</source>
   <translation>面上采点数</translation>
  </message>
  <message>
   <source>Points shown</source>
   <translation>所显示的点</translation>
  </message>
  <message>
   <source>Points that are clearly noise are the first to go.</source>
   <translation>明显是噪声的点最先被去掉。</translation>
  </message>
  <message>
   <source>Points with no answer</source>
   <translation>无结果的点</translation>
  </message>
  <message>
   <source>Points with no position left out: {count:,}.</source>
   <translation>因没有坐标而略去的点：{count:,} 个。</translation>
  </message>
  <message>
   <source>Points with their inlier flags</source>
   <translation>带内点标记的点</translation>
  </message>
  <message>
   <source>Poor</source>
   <translation>差</translation>
  </message>
  <message>
   <source>Position</source>
   <translation>位置</translation>
  </message>
  <message>
   <source>Preparing</source>
   <translation>正在准备</translation>
  </message>
  <message>
   <source>Presentation Mode</source>
   <translation>演示模式</translation>
  </message>
  <message>
   <source>Presets</source>
   <translation>预设</translation>
  </message>
  <message>
   <source>Preview</source>
   <translation>预览</translation>
  </message>
  <message>
   <source>Previous</source>
   <translation>上一步</translation>
  </message>
  <message>
   <source>Previous Lesson Step</source>
   <translation>课程上一步</translation>
  </message>
  <message>
   <source>Principal components</source>
   <translation>主成分</translation>
  </message>
  <message>
   <source>Principal curvature k₁</source>
   <translation>主曲率 k₁</translation>
  </message>
  <message>
   <source>Principal curvature k₂</source>
   <translation>主曲率 k₂</translation>
  </message>
  <message>
   <source>Profile file</source>
   <translation>设计断面文件</translation>
  </message>
  <message>
   <source>Profile…</source>
   <translation>设计断面…</translation>
  </message>
  <message>
   <source>Project</source>
   <translation>项目</translation>
  </message>
  <message>
   <source>Projecting the blocks</source>
   <translation>正在投影图块</translation>
  </message>
  <message>
   <source>Projecting the faces</source>
   <translation>正在投影人脸</translation>
  </message>
  <message>
   <source>Projecting the rows</source>
   <translation>正在投影数据行</translation>
  </message>
  <message>
   <source>Projections</source>
   <translation>投影</translation>
  </message>
  <message>
   <source>Projects and lessons</source>
   <translation>项目和课程</translation>
  </message>
  <message>
   <source>Pyramid</source>
   <translation>金字塔</translation>
  </message>
  <message>
   <source>Quality</source>
   <translation>质量</translation>
  </message>
  <message>
   <source>Quality against size</source>
   <translation>质量与大小</translation>
  </message>
  <message>
   <source>Quantisation</source>
   <translation>量化步长</translation>
  </message>
  <message>
   <source>Quit</source>
   <translation>退出</translation>
  </message>
  <message>
   <source>RANSAC</source>
   <translation>RANSAC</translation>
  </message>
  <message>
   <source>RMS</source>
   <translation>均方根</translation>
  </message>
  <message>
   <source>RMS error</source>
   <translation>均方根误差</translation>
  </message>
  <message>
   <source>RMS error ({unit})</source>
   <translation>均方根误差（{unit}）</translation>
  </message>
  <message>
   <source>RMS of the inliers</source>
   <translation>内点的均方根</translation>
  </message>
  <message>
   <source>RMS without strays</source>
   <translation>不含杂点的均方根误差</translation>
  </message>
  <message>
   <source>Radius</source>
   <translation>半径</translation>
  </message>
  <message>
   <source>Radius used</source>
   <translation>所用半径</translation>
  </message>
  <message>
   <source>Radius {radius}, ovality {ovality}</source>
   <translation>半径 {radius}，椭圆度 {ovality}</translation>
  </message>
  <message>
   <source>Rail</source>
   <translation>铁轨</translation>
  </message>
  <message>
   <source>Random</source>
   <translation>随机</translation>
  </message>
  <message>
   <source>Ranking points</source>
   <translation>正在给点排序</translation>
  </message>
  <message>
   <source>Rate against components</source>
   <translation>识别率与成分数</translation>
  </message>
  <message>
   <source>Rate against people</source>
   <translation>识别率与人数</translation>
  </message>
  <message>
   <source>Ratio</source>
   <translation>比值</translation>
  </message>
  <message>
   <source>Ratio in bytes</source>
   <translation>字节压缩比</translation>
  </message>
  <message>
   <source>Ratio test</source>
   <translation>比值检验</translation>
  </message>
  <message>
   <source>Ratio {ratio:.2f}: a match</source>
   <translation>比值 {ratio:.2f}：匹配成功</translation>
  </message>
  <message>
   <source>Ratio {ratio:.2f}: too ambiguous to match</source>
   <translation>比值 {ratio:.2f}：歧义太大，无法匹配</translation>
  </message>
  <message>
   <source>Reached 90% of the inliers</source>
   <translation>找到了 90% 的内点</translation>
  </message>
  <message>
   <source>Read as a table: {cause}</source>
   <translation>按表格读取时：{cause}</translation>
  </message>
  <message>
   <source>Reading the faces</source>
   <translation>正在读取人脸</translation>
  </message>
  <message>
   <source>Reading the file</source>
   <translation>正在读取文件</translation>
  </message>
  <message>
   <source>Rebuild a photo from a few components of each block.</source>
   <translation>用每个图块的少数几个成分重建照片。</translation>
  </message>
  <message>
   <source>Rebuilding the image</source>
   <translation>正在重建图像</translation>
  </message>
  <message>
   <source>Rebuilt from {count}</source>
   <translation>由 {count} 个成分重建</translation>
  </message>
  <message>
   <source>Recognise people from a few components of their photos.</source>
   <translation>用照片的少数几个成分识别人。</translation>
  </message>
  <message>
   <source>Recognised</source>
   <translation>识别率</translation>
  </message>
  <message>
   <source>Recognised (%)</source>
   <translation>识别率（%）</translation>
  </message>
  <message>
   <source>Recognition needs at least two people, and there is only {name}.</source>
   <translation>识别至少需要两个人，现在只有 {name}。</translation>
  </message>
  <message>
   <source>Reconstruction</source>
   <translation>重建图</translation>
  </message>
  <message>
   <source>Reconstruction error</source>
   <translation>重建误差</translation>
  </message>
  <message>
   <source>Recording the timeline…</source>
   <translation>正在录制时间轴…</translation>
  </message>
  <message>
   <source>Recover</source>
   <translation>恢复</translation>
  </message>
  <message>
   <source>Redo</source>
   <translation>重做</translation>
  </message>
  <message>
   <source>Refit</source>
   <translation>重新拟合</translation>
  </message>
  <message>
   <source>Regularised Fisherfaces</source>
   <translation>正则化 Fisher 脸</translation>
  </message>
  <message>
   <source>Rejected: {count:,}</source>
   <translation>已拒绝：{count:,}</translation>
  </message>
  <message>
   <source>Remainder</source>
   <translation>剩余的点</translation>
  </message>
  <message>
   <source>Remove</source>
   <translation>移除</translation>
  </message>
  <message>
   <source>Remove photo</source>
   <translation>移除照片</translation>
  </message>
  <message>
   <source>Remove the boxes and the brush</source>
   <translation>移除选框和刷选</translation>
  </message>
  <message>
   <source>Remove the points inside, and keep the rest</source>
   <translation>移除其中的点，保留其余的点</translation>
  </message>
  <message>
   <source>Repeat the search over many seeds, and compare its success with the formula.</source>
   <translation>用许多种子重复搜索，并把成功率与公式对比。</translation>
  </message>
  <message>
   <source>Replace</source>
   <translation>替换</translation>
  </message>
  <message>
   <source>Replacing it would discard those changes.</source>
   <translation>替换它会丢弃那些更改。</translation>
  </message>
  <message>
   <source>Report</source>
   <translation>报告</translation>
  </message>
  <message>
   <source>Reset</source>
   <translation>重置</translation>
  </message>
  <message>
   <source>Reset Layout</source>
   <translation>重置布局</translation>
  </message>
  <message>
   <source>Reset Parameters</source>
   <translation>重置参数</translation>
  </message>
  <message>
   <source>Reset {name}</source>
   <translation>重置{name}</translation>
  </message>
  <message>
   <source>Residuals</source>
   <translation>残差</translation>
  </message>
  <message>
   <source>Resized</source>
   <translation>已缩放</translation>
  </message>
  <message>
   <source>Results</source>
   <translation>结果</translation>
  </message>
  <message>
   <source>Reverse</source>
   <translation>反向</translation>
  </message>
  <message>
   <source>Revert</source>
   <translation>还原</translation>
  </message>
  <message>
   <source>Ridge</source>
   <translation>脊</translation>
  </message>
  <message>
   <source>Right</source>
   <translation>右视</translation>
  </message>
  <message>
   <source>Right ({unit})</source>
   <translation>向右（{unit}）</translation>
  </message>
  <message>
   <source>Right person</source>
   <translation>同一人</translation>
  </message>
  <message>
   <source>Ring steps</source>
   <translation>环间错台</translation>
  </message>
  <message>
   <source>Rise</source>
   <translation>升降</translation>
  </message>
  <message>
   <source>Rise and sway</source>
   <translation>升降与横移</translation>
  </message>
  <message>
   <source>Road surface</source>
   <translation>路面</translation>
  </message>
  <message>
   <source>Road tunnel (synthetic)</source>
   <translation>公路隧道（合成）</translation>
  </message>
  <message>
   <source>Rotation</source>
   <translation>旋转</translation>
  </message>
  <message>
   <source>Rounds the scores to this step (white is 255) and counts real bytes. 0 is off.</source>
   <translation>按此步长对得分取整（白色为 255），并统计实际字节数。0 表示关闭。</translation>
  </message>
  <message>
   <source>Row {n}</source>
   <translation>第 {n} 行</translation>
  </message>
  <message>
   <source>Row {row}, column {name}: “{text}” is not a number.</source>
   <translation>第 {row} 行，列 {name}：“{text}”不是数字。</translation>
  </message>
  <message>
   <source>Rows</source>
   <translation>行数</translation>
  </message>
  <message>
   <source>Rows left out</source>
   <translation>略去的行</translation>
  </message>
  <message>
   <source>Rows left out for their names: {names}.</source>
   <translation>因名称而略去的行：{names}。</translation>
  </message>
  <message>
   <source>Rows of titles, comments or totals skipped: {n}.</source>
   <translation>已跳过的标题、注释或合计行：{n} 行。</translation>
  </message>
  <message>
   <source>Rows with missing cells</source>
   <translation>有缺失值的行</translation>
  </message>
  <message>
   <source>Rows with missing cells, faded where dense</source>
   <translation>有缺失值的行（密集处以浅色显示）</translation>
  </message>
  <message>
   <source>Rows with missing cells, fitted and scored from their known ones: {n}.</source>
   <translation>有缺失值、按已知值拟合并计算得分的行：{n}。</translation>
  </message>
  <message>
   <source>Rows with no known cell left out: {n}.</source>
   <translation>没有任何已知值而被略去的行：{n}。</translation>
  </message>
  <message>
   <source>Run</source>
   <translation>运行</translation>
  </message>
  <message>
   <source>Run again</source>
   <translation>再次运行</translation>
  </message>
  <message>
   <source>Run it, then click the plot to apply a setting.</source>
   <translation>先运行，再点击图形以应用某个设置。</translation>
  </message>
  <message>
   <source>Run with earlier settings.</source>
   <translation>这是用先前的设置运行的。</translation>
  </message>
  <message>
   <source>Runs that succeeded (%)</source>
   <translation>成功的运行（%）</translation>
  </message>
  <message>
   <source>SNR</source>
   <translation>SNR</translation>
  </message>
  <message>
   <source>SSIM</source>
   <translation>SSIM</translation>
  </message>
  <message>
   <source>Saddle ridge</source>
   <translation>鞍形脊</translation>
  </message>
  <message>
   <source>Saddle valley</source>
   <translation>鞍形谷</translation>
  </message>
  <message>
   <source>Sample</source>
   <translation>样本</translation>
  </message>
  <message>
   <source>Samples shown</source>
   <translation>已学习的样本数</translation>
  </message>
  <message>
   <source>Sanger</source>
   <translation>Sanger</translation>
  </message>
  <message>
   <source>Sanger at a constant rate</source>
   <translation>恒定学习率的 Sanger</translation>
  </message>
  <message>
   <source>Sanger at an adaptive rate</source>
   <translation>Sanger，自适应学习率</translation>
  </message>
  <message>
   <source>Save Project</source>
   <translation>保存项目</translation>
  </message>
  <message>
   <source>Save Project As…</source>
   <translation>项目另存为…</translation>
  </message>
  <message>
   <source>Save a Copy of This Lesson…</source>
   <translation>保存本课程的副本…</translation>
  </message>
  <message>
   <source>Save your changes as a project first?</source>
   <translation>要先把改动保存为项目吗？</translation>
  </message>
  <message>
   <source>Saved {path}</source>
   <translation>已保存 {path}</translation>
  </message>
  <message>
   <source>Saving</source>
   <translation>正在保存</translation>
  </message>
  <message>
   <source>Scale</source>
   <translation>缩放</translation>
  </message>
  <message>
   <source>Scan</source>
   <translation>扫描</translation>
  </message>
  <message>
   <source>Scans and meshes</source>
   <translation>扫描和网格</translation>
  </message>
  <message>
   <source>Scatter</source>
   <translation>散点图</translation>
  </message>
  <message>
   <source>Scatter along each component</source>
   <translation>各成分方向上的散布</translation>
  </message>
  <message>
   <source>Scores</source>
   <translation>得分</translation>
  </message>
  <message>
   <source>Scores in 3-D</source>
   <translation>三维得分</translation>
  </message>
  <message>
   <source>Scree</source>
   <translation>碎石图</translation>
  </message>
  <message>
   <source>Scroll to zoom, drag to pan, double-click to fit.</source>
   <translation>滚轮缩放，拖动平移，双击适应窗口。</translation>
  </message>
  <message>
   <source>Second</source>
   <translation>第二张</translation>
  </message>
  <message>
   <source>Second Photo…</source>
   <translation>第二张照片…</translation>
  </message>
  <message>
   <source>Second nearest</source>
   <translation>次近</translation>
  </message>
  <message>
   <source>Section</source>
   <translation>断面</translation>
  </message>
  <message>
   <source>Section outlines</source>
   <translation>断面轮廓</translation>
  </message>
  <message>
   <source>Sections</source>
   <translation>断面</translation>
  </message>
  <message>
   <source>Sections with too little data: {count}.</source>
   <translation>数据不足的断面：{count} 个。</translation>
  </message>
  <message>
   <source>Sections, deviations and clearance of a tunnel or a pipe.</source>
   <translation>隧道或管道的断面、偏差和限界。</translation>
  </message>
  <message>
   <source>Seed</source>
   <translation>随机种子</translation>
  </message>
  <message>
   <source>Seeds</source>
   <translation>种子数</translation>
  </message>
  <message>
   <source>Segments</source>
   <translation>线段</translation>
  </message>
  <message>
   <source>Select</source>
   <translation>选择</translation>
  </message>
  <message>
   <source>Selected</source>
   <translation>已选</translation>
  </message>
  <message>
   <source>Separator</source>
   <translation>分隔符</translation>
  </message>
  <message>
   <source>Series</source>
   <translation>系列</translation>
  </message>
  <message>
   <source>Set Quantisation to appear here</source>
   <translation>设置量化步长后显示在此</translation>
  </message>
  <message>
   <source>Set up</source>
   <translation>载入</translation>
  </message>
  <message>
   <source>Settings</source>
   <translation>设置</translation>
  </message>
  <message>
   <source>Settlement</source>
   <translation>沉降</translation>
  </message>
  <message>
   <source>Shape</source>
   <translation>形状</translation>
  </message>
  <message>
   <source>Shape index</source>
   <translation>形状指数</translation>
  </message>
  <message>
   <source>Shape inspection</source>
   <translation>形状检测</translation>
  </message>
  <message>
   <source>Shapes</source>
   <translation>形状</translation>
  </message>
  <message>
   <source>Share</source>
   <translation>占比</translation>
  </message>
  <message>
   <source>Share of the points to keep.</source>
   <translation>要保留的点的比例。</translation>
  </message>
  <message>
   <source>Share with a reliable model</source>
   <translation>得到可靠模型的比例</translation>
  </message>
  <message>
   <source>Sheet</source>
   <translation>工作表</translation>
  </message>
  <message>
   <source>Show</source>
   <translation>显示</translation>
  </message>
  <message>
   <source>Show all the points.</source>
   <translation>显示所有点。</translation>
  </message>
  <message>
   <source>Show everything.</source>
   <translation>显示全部。</translation>
  </message>
  <message>
   <source>Show or hide each class</source>
   <translation>显示或隐藏各个类别</translation>
  </message>
  <message>
   <source>Show or hide each file, add more, or go back to an earlier step</source>
   <translation>显示或隐藏各个文件、添加文件，或返回之前的步骤</translation>
  </message>
  <message>
   <source>Show the typical profile, not one section</source>
   <translation>显示典型断面，而非单个断面</translation>
  </message>
  <message>
   <source>Show what lies below, within and above the range, with shares.</source>
   <translation>显示低于、处于和高于该范围的部分及其比例。</translation>
  </message>
  <message>
   <source>Shown</source>
   <translation>显示</translation>
  </message>
  <message>
   <source>Shows the copy from the side.</source>
   <translation>从侧面观看副本。</translation>
  </message>
  <message>
   <source>Signed distance</source>
   <translation>带符号距离</translation>
  </message>
  <message>
   <source>Simplified cloud</source>
   <translation>简化后的点云</translation>
  </message>
  <message>
   <source>Simplify</source>
   <translation>简化</translation>
  </message>
  <message>
   <source>Simulate slanted views</source>
   <translation>模拟倾斜视角</translation>
  </message>
  <message>
   <source>Simulating slanted views</source>
   <translation>正在模拟倾斜视角</translation>
  </message>
  <message>
   <source>Size</source>
   <translation>大小</translation>
  </message>
  <message>
   <source>Size of the neighbourhood. Auto chooses it place by place from the noise.</source>
   <translation>邻域的大小。“自动”根据噪声逐处选择。</translation>
  </message>
  <message>
   <source>Size with basis</source>
   <translation>大小（含基）</translation>
  </message>
  <message>
   <source>Sizing the grid</source>
   <translation>正在确定网格大小</translation>
  </message>
  <message>
   <source>Skip rows</source>
   <translation>跳过行数</translation>
  </message>
  <message>
   <source>Skipped</source>
   <translation>已跳过</translation>
  </message>
  <message>
   <source>Slice</source>
   <translation>切片</translation>
  </message>
  <message>
   <source>Slice, as a drawing</source>
   <translation>切片图纸</translation>
  </message>
  <message>
   <source>Slice, as a table</source>
   <translation>切片表格</translation>
  </message>
  <message>
   <source>Slice: {count:,} points</source>
   <translation>切片：{count:,} 个点</translation>
  </message>
  <message>
   <source>Slope</source>
   <translation>斜率</translation>
  </message>
  <message>
   <source>Slope's error</source>
   <translation>斜率标准误</translation>
  </message>
  <message>
   <source>Some text is unreadable. Choose the file's encoding.</source>
   <translation>部分文本无法辨认。请选择文件的编码。</translation>
  </message>
  <message>
   <source>Something went wrong inside Eigenscope: {error}</source>
   <translation>Eigenscope 内部出错：{error}</translation>
  </message>
  <message>
   <source>Source</source>
   <translation>来源</translation>
  </message>
  <message>
   <source>Spacing</source>
   <translation>间距</translation>
  </message>
  <message>
   <source>Spectrum</source>
   <translation>谱</translation>
  </message>
  <message>
   <source>Sphere</source>
   <translation>球</translation>
  </message>
  <message>
   <source>Split</source>
   <translation>划分方式</translation>
  </message>
  <message>
   <source>Spray</source>
   <translation>喷洒</translation>
  </message>
  <message>
   <source>Stand in the tunnel, before the section</source>
   <translation>站在洞内，面向该断面</translation>
  </message>
  <message>
   <source>Standard error</source>
   <translation>标准误</translation>
  </message>
  <message>
   <source>Standardise</source>
   <translation>标准化</translation>
  </message>
  <message>
   <source>Start chainage</source>
   <translation>起始里程</translation>
  </message>
  <message>
   <source>Starts the random numbers; the same seed gives the same result.</source>
   <translation>随机数的起点；相同的种子得到相同的结果。</translation>
  </message>
  <message>
   <source>Status</source>
   <translation>状态</translation>
  </message>
  <message>
   <source>Std. dev.</source>
   <translation>标准差</translation>
  </message>
  <message>
   <source>Step Back</source>
   <translation>后退一步</translation>
  </message>
  <message>
   <source>Step Forward</source>
   <translation>前进一步</translation>
  </message>
  <message>
   <source>Step back (,)</source>
   <translation>后退一步（,）</translation>
  </message>
  <message>
   <source>Step forward (.)</source>
   <translation>前进一步（.）</translation>
  </message>
  <message>
   <source>Steps</source>
   <translation>步数</translation>
  </message>
  <message>
   <source>Stitched</source>
   <translation>拼接</translation>
  </message>
  <message>
   <source>Stitched image</source>
   <translation>拼接图像</translation>
  </message>
  <message>
   <source>Stop when this sure of having drawn a sample of inliers alone. 1 never stops early.</source>
   <translation>抽到全由内点组成的样本的把握达到此值即停止。1 表示从不提前停止。</translation>
  </message>
  <message>
   <source>Straightedge</source>
   <translation>靠尺</translation>
  </message>
  <message>
   <source>Straightening the view</source>
   <translation>正在校正视角</translation>
  </message>
  <message>
   <source>Stray</source>
   <translation>杂点</translation>
  </message>
  <message>
   <source>Strays dropped</source>
   <translation>去除的杂点</translation>
  </message>
  <message>
   <source>Studies</source>
   <translation>研究</translation>
  </message>
  <message>
   <source>Study</source>
   <translation>研究</translation>
  </message>
  <message>
   <source>Success rate</source>
   <translation>成功率</translation>
  </message>
  <message>
   <source>Sum</source>
   <translation>累计</translation>
  </message>
  <message>
   <source>Sum of columns</source>
   <translation>各列距离之和</translation>
  </message>
  <message>
   <source>Surface type</source>
   <translation>曲面类型</translation>
  </message>
  <message>
   <source>Surface types</source>
   <translation>曲面类型</translation>
  </message>
  <message>
   <source>Surface variation</source>
   <translation>曲面变化度</translation>
  </message>
  <message>
   <source>Sway, to the right</source>
   <translation>横移（向右）</translation>
  </message>
  <message>
   <source>Sweep</source>
   <translation>参数扫描</translation>
  </message>
  <message>
   <source>Sweeping</source>
   <translation>正在扫描参数</translation>
  </message>
  <message>
   <source>Synthetic</source>
   <translation>合成</translation>
  </message>
  <message>
   <source>Table of bulges</source>
   <translation>鼓包表</translation>
  </message>
  <message>
   <source>Table of intrusions</source>
   <translation>侵限表</translation>
  </message>
  <message>
   <source>Table of ring steps</source>
   <translation>错台表</translation>
  </message>
  <message>
   <source>Table of sections</source>
   <translation>断面表</translation>
  </message>
  <message>
   <source>Tables</source>
   <translation>表格</translation>
  </message>
  <message>
   <source>Take back every edit.</source>
   <translation>撤回所有编辑。</translation>
  </message>
  <message>
   <source>Test faces</source>
   <translation>测试人脸</translation>
  </message>
  <message>
   <source>Test faces: {wrong:,} of {count:,} mistaken</source>
   <translation>测试人脸：{count:,} 张中认错 {wrong:,} 张</translation>
  </message>
  <message>
   <source>Test images that are copies of training images: {count}.</source>
   <translation>与训练图像完全相同的测试图像：{count} 张。</translation>
  </message>
  <message>
   <source>Test the claims</source>
   <translation>检验论断</translation>
  </message>
  <message>
   <source>Text columns</source>
   <translation>文本列</translation>
  </message>
  <message>
   <source>Textbook RANSAC</source>
   <translation>教科书 RANSAC</translation>
  </message>
  <message>
   <source>Textbook RANSAC counts inliers and refits once. RANSAC also rewards closeness and refits as it goes. The others use every point.</source>
   <translation>教科书 RANSAC 统计内点数并重新拟合一次。RANSAC 还奖励贴近程度，并边搜索边重新拟合。其他方法使用所有点。</translation>
  </message>
  <message>
   <source>The GIF was not written: the picture changed while it was recorded.</source>
   <translation>未写出 GIF：录制期间画面发生了变化。</translation>
  </message>
  <message>
   <source>The alignment needs at least two different points.</source>
   <translation>设计中线至少需要两个不同的点。</translation>
  </message>
  <message>
   <source>The best consensus is no better than chance would give in scattered points.</source>
   <translation>最佳的一致集并不比散乱的点偶然形成的更好。</translation>
  </message>
  <message>
   <source>The best model has {count} inliers, and {needed} are required.</source>
   <translation>最佳模型有 {count} 个内点，而要求至少 {needed} 个。</translation>
  </message>
  <message>
   <source>The best plane only touches a curved surface.</source>
   <translation>最佳平面只是贴着一个曲面。</translation>
  </message>
  <message>
   <source>The biquadratic method takes at most {most} neighbours, not {count}.</source>
   <translation>双二次曲面法最多使用 {most} 个近邻，而不是 {count} 个。</translation>
  </message>
  <message>
   <source>The block as a sum (click it again to close)</source>
   <translation>图块的逐项求和（再次点击可关闭）</translation>
  </message>
  <message>
   <source>The chainage of the alignment's first point, or else of the tunnel's.</source>
   <translation>设计中线第一个点的里程；没有设计中线时为隧道起点的里程。</translation>
  </message>
  <message>
   <source>The claims for RIQ 2DPCA</source>
   <translation>关于 RIQ 2DPCA 的论断</translation>
  </message>
  <message>
   <source>The classic experiment's noise is uniform from −50 to 20, so its mean is not zero.</source>
   <translation>经典实验的噪声在 −50 到 20 之间均匀分布，因此均值不为零。</translation>
  </message>
  <message>
   <source>The cloud is too wide for LAS to keep it within 0.1 mm. Save it as PLY.</source>
   <translation>点云范围太大，LAS 无法保证 0.1 mm 的精度。请保存为 PLY。</translation>
  </message>
  <message>
   <source>The cluster at {address} has no workers. Start some, or raise --wait.</source>
   <translation>{address} 处的集群没有工作进程。请启动工作进程，或增大 --wait。</translation>
  </message>
  <message>
   <source>The cluster has no workers; waiting up to {seconds:g} s for one.</source>
   <translation>集群没有工作进程；最多等待 {seconds:g} 秒。</translation>
  </message>
  <message>
   <source>The column that colours the points. It is left out of the fit.</source>
   <translation>用来给点着色的列。它不参与拟合。</translation>
  </message>
  <message>
   <source>The column to plot across.</source>
   <translation>作为横轴的列。</translation>
  </message>
  <message>
   <source>The column to plot upwards.</source>
   <translation>作为纵轴的列。</translation>
  </message>
  <message>
   <source>The columns must be of equal length.</source>
   <translation>各列的长度必须相同。</translation>
  </message>
  <message>
   <source>The compressed points are damaged.</source>
   <translation>压缩的点数据已损坏。</translation>
  </message>
  <message>
   <source>The consensus is better than chance.</source>
   <translation>一致集明显好于偶然结果。</translation>
  </message>
  <message>
   <source>The coordinates reach {size:.1e}; change their unit.</source>
   <translation>坐标大至 {size:.1e}；请更换单位。</translation>
  </message>
  <message>
   <source>The crop leaves no points.</source>
   <translation>裁剪后没有剩下任何点。</translation>
  </message>
  <message>
   <source>The decimal mark must be . or , and not “{text}”.</source>
   <translation>小数点必须是 . 或 ,，而不是“{text}”。</translation>
  </message>
  <message>
   <source>The descriptors differ in length: {a} and {b}.</source>
   <translation>描述子的长度不同：{a} 和 {b}。</translation>
  </message>
  <message>
   <source>The design profile is {given:.4g} wide and the tunnel {found:.4g}. Check its unit.</source>
   <translation>设计断面宽 {given:.4g}，而隧道宽 {found:.4g}。请检查单位。</translation>
  </message>
  <message>
   <source>The deviation that the inspected shape may have. Auto is its threshold.</source>
   <translation>被检测形状允许的偏差。自动时取其阈值。</translation>
  </message>
  <message>
   <source>The directions along which a table varies most.</source>
   <translation>表格数据变化最大的方向。</translation>
  </message>
  <message>
   <source>The distance between sections.</source>
   <translation>相邻断面之间的距离。</translation>
  </message>
  <message>
   <source>The driver offers OpenGL {version}, and 3.2 is needed.</source>
   <translation>驱动程序提供 OpenGL {version}，而需要 3.2。</translation>
  </message>
  <message>
   <source>The farthest an inlier may lie from the model, in the data's units. Auto measures the noise.</source>
   <translation>内点到模型的最大距离，单位与数据相同。“自动”会测量噪声。</translation>
  </message>
  <message>
   <source>The farthest an inlier may lie. Auto gives each shape its own, from its noise.</source>
   <translation>内点的最大距离。“自动”根据各形状自己的噪声分别确定。</translation>
  </message>
  <message>
   <source>The field of the histogram. Auto follows the colour, or takes height.</source>
   <translation>直方图所用的字段。自动时跟随颜色，或取高度。</translation>
  </message>
  <message>
   <source>The field {name} must have one value for each of {count} points.</source>
   <translation>字段 {name} 必须为 {count} 个点各提供一个值。</translation>
  </message>
  <message>
   <source>The figure is on the clipboard.</source>
   <translation>图形已复制到剪贴板。</translation>
  </message>
  <message>
   <source>The file does not exist.</source>
   <translation>文件不存在。</translation>
  </message>
  <message>
   <source>The file ends inside its header.</source>
   <translation>文件在文件头中间就结束了。</translation>
  </message>
  <message>
   <source>The file is cut short after its header.</source>
   <translation>文件在文件头之后被截断。</translation>
  </message>
  <message>
   <source>The file is cut short after its points.</source>
   <translation>文件在点数据之后被截断。</translation>
  </message>
  <message>
   <source>The file is cut short at line {line}.</source>
   <translation>文件在第 {line} 行被截断。</translation>
  </message>
  <message>
   <source>The file is cut short inside its compressed points.</source>
   <translation>文件在压缩的点数据中间被截断。</translation>
  </message>
  <message>
   <source>The file is cut short inside its last number, on line {line}.</source>
   <translation>文件在第 {line} 行的最后一个数字中间被截断。</translation>
  </message>
  <message>
   <source>The file is cut short: it ends after {found:,} of {promised:,} records.</source>
   <translation>文件被截断：应有 {promised:,} 条记录，只有 {found:,} 条。</translation>
  </message>
  <message>
   <source>The file is cut short: {size:,} of {promised:,} bytes.</source>
   <translation>文件被截断：应有 {promised:,} 字节，只有 {size:,} 字节。</translation>
  </message>
  <message>
   <source>The file is damaged or of another format ({detail}).</source>
   <translation>文件已损坏或属于其他格式（{detail}）。</translation>
  </message>
  <message>
   <source>The file is empty.</source>
   <translation>文件是空的。</translation>
  </message>
  <message>
   <source>The file names no unit of length. Declare it under Data.</source>
   <translation>文件未注明长度单位。请在“数据”中指定。</translation>
  </message>
  <message>
   <source>The file's {total:,} points do not fit in memory, so this is an even sample of 1 in {step}. Crop to a part, and that part is read in full.</source>
   <translation>内存容纳不下文件的 {total:,} 个点，因此这是每 {step} 个取 1 个的均匀样本。裁剪出一部分后，该部分会被完整读入。</translation>
  </message>
  <message>
   <source>The filter that parts the bands.</source>
   <translation>用来分离子带的滤波器。</translation>
  </message>
  <message>
   <source>The filters hide every point.</source>
   <translation>筛选条件隐藏了所有的点。</translation>
  </message>
  <message>
   <source>The first image has no keypoints: it is blank or too small.</source>
   <translation>第一张图像没有关键点：它是空白的或太小。</translation>
  </message>
  <message>
   <source>The first ones</source>
   <translation>取前几张</translation>
  </message>
  <message>
   <source>The first photo, warped onto the second</source>
   <translation>变换到第二张上的第一张照片</translation>
  </message>
  <message>
   <source>The first row counts up, and is read as data. Set Header if it holds names.</source>
   <translation>第一行等差递增，已按数据读取。如果它是列名，请设置“表头”。</translation>
  </message>
  <message>
   <source>The first row of numbers is taken as the names of the columns.</source>
   <translation>第一行数值被当作列名。</translation>
  </message>
  <message>
   <source>The header's FIELDS, SIZE, TYPE and COUNT do not agree.</source>
   <translation>文件头中的 FIELDS、SIZE、TYPE 和 COUNT 不一致。</translation>
  </message>
  <message>
   <source>The header's scales or offsets are damaged.</source>
   <translation>文件头中的比例因子或偏移量已损坏。</translation>
  </message>
  <message>
   <source>The image holds NaN or infinite values.</source>
   <translation>图像含有 NaN 或无穷大的值。</translation>
  </message>
  <message>
   <source>The images hold missing or infinite values.</source>
   <translation>图像含有缺失值或无穷大的值。</translation>
  </message>
  <message>
   <source>The input {path} is no longer there.</source>
   <translation>输入文件 {path} 已不在原处。</translation>
  </message>
  <message>
   <source>The kind of shape to report.</source>
   <translation>要报告的形状种类。</translation>
  </message>
  <message>
   <source>The language changes when Eigenscope next starts.</source>
   <translation>语言将在下次启动 Eigenscope 时切换。</translation>
  </message>
  <message>
   <source>The least depth of a listed bulge, and how far the lining may leave the design.</source>
   <translation>列出的鼓包的最小深度，也是衬砌允许偏离设计的距离。</translation>
  </message>
  <message>
   <source>The length of the straightedge that is laid on the inspected shape.</source>
   <translation>放在被检测形状上的靠尺的长度。</translation>
  </message>
  <message>
   <source>The lesson {path} lacks the key {key}.</source>
   <translation>课程 {path} 缺少键 {key}。</translation>
  </message>
  <message>
   <source>The mark in “{text}” may stand for decimals or thousands. Choose the decimal mark.</source>
   <translation>“{text}”中的符号可能是小数点，也可能是千位分隔符。请选择小数点。</translation>
  </message>
  <message>
   <source>The matrix has no inverse, so it is no homography.</source>
   <translation>该矩阵不可逆，因此不是单应矩阵。</translation>
  </message>
  <message>
   <source>The method's own</source>
   <translation>该方法自己的</translation>
  </message>
  <message>
   <source>The model fits as well when each column is shuffled, so it is one of chance.</source>
   <translation>把各列分别打乱后模型拟合得一样好，所以它只是巧合。</translation>
  </message>
  <message>
   <source>The most models to find, each among the points that the earlier ones left.</source>
   <translation>最多寻找多少个模型；每个都在前面的模型剩下的点中寻找。</translation>
  </message>
  <message>
   <source>The most random samples to draw.</source>
   <translation>随机抽样的最多次数。</translation>
  </message>
  <message>
   <source>The most samples drawn for each shape.</source>
   <translation>每个形状最多抽样的次数。</translation>
  </message>
  <message>
   <source>The most samples of four matches to draw.</source>
   <translation>抽取四对匹配的最多次数。</translation>
  </message>
  <message>
   <source>The most shapes to report.</source>
   <translation>最多报告多少个形状。</translation>
  </message>
  <message>
   <source>The number of the shape to measure at every point. Or click it, or its row.</source>
   <translation>要逐点测量的形状的编号。也可点击该形状或其所在行。</translation>
  </message>
  <message>
   <source>The number of threads must be at least 1, not {count}.</source>
   <translation>线程数至少为 1，而不是 {count}。</translation>
  </message>
  <message>
   <source>The photo shows</source>
   <translation>照片中是</translation>
  </message>
  <message>
   <source>The photos' names, such as {name}, do not say who is in them. Name them like ann_1.jpg and ann_2.jpg, or give each person a subfolder.</source>
   <translation>从 {name} 这样的文件名看不出照片中是谁。请按 ann_1.jpg、ann_2.jpg 的方式命名，或为每个人建一个子文件夹。</translation>
  </message>
  <message>
   <source>The pixels are damaged or cut short.</source>
   <translation>像素数据已损坏或被截断。</translation>
  </message>
  <message>
   <source>The planes that are compared.</source>
   <translation>参与比较的颜色平面。</translation>
  </message>
  <message>
   <source>The points are degenerate: no sample of them defines a model.</source>
   <translation>这些点是退化的：任何样本都无法确定模型。</translation>
  </message>
  <message>
   <source>The points are {spacing:.1e} apart; change their unit.</source>
   <translation>点的间距为 {spacing:.1e}；请更换单位。</translation>
  </message>
  <message>
   <source>The points fill an area evenly, as chance would, and follow no line in it.</source>
   <translation>这些点像随机散布那样均匀地填满一片区域，并不沿着其中任何直线。</translation>
  </message>
  <message>
   <source>The points fill the shape: it has no surface.</source>
   <translation>这些点填满了该形状：它没有表面。</translation>
  </message>
  <message>
   <source>The points form clutter or other shapes, not the kind that was asked for.</source>
   <translation>这些点构成的是杂物或其他形状，而不是所要找的那一种。</translation>
  </message>
  <message>
   <source>The points have no {axis} coordinate.</source>
   <translation>这些点没有 {axis} 坐标。</translation>
  </message>
  <message>
   <source>The points lie along a line, so they define no plane.</source>
   <translation>这些点排在一条线上，因此无法确定平面。</translation>
  </message>
  <message>
   <source>The points lie on a straight line, so they define no circle.</source>
   <translation>这些点在一条直线上，因此无法确定圆。</translation>
  </message>
  <message>
   <source>The points lie on planes, so they define no radius.</source>
   <translation>这些点都在平面上，因此无法确定半径。</translation>
  </message>
  <message>
   <source>The points span only {size:.1e}; change their unit.</source>
   <translation>点的跨度只有 {size:.1e}；请更换单位。</translation>
  </message>
  <message>
   <source>The points that agree are mirrored, which no change of view can do.</source>
   <translation>一致的点互为镜像，任何视角变化都做不到这一点。</translation>
  </message>
  <message>
   <source>The points that agree lie on a line, so they define no homography.</source>
   <translation>一致的点在一条直线上，因此无法确定单应矩阵。</translation>
  </message>
  <message>
   <source>The radius of the circle that should be free of objects.</source>
   <translation>不应有任何物体的圆的半径。</translation>
  </message>
  <message>
   <source>The rate falls as people are added</source>
   <translation>识别率随人数增加而下降</translation>
  </message>
  <message>
   <source>The ratio is 0.6, and a correct match lies within 3 px of the truth. Times include the PCA, and not SIFT itself.</source>
   <translation>比值为 0.6，与真值相差 3 像素以内算正确匹配。用时包含 PCA，不包含 SIFT 本身。</translation>
  </message>
  <message>
   <source>The saved view is damaged and was left out.</source>
   <translation>保存的视图已损坏，已被略去。</translation>
  </message>
  <message>
   <source>The scan's own colours</source>
   <translation>扫描数据的本色</translation>
  </message>
  <message>
   <source>The script is on the clipboard.</source>
   <translation>脚本已复制到剪贴板。</translation>
  </message>
  <message>
   <source>The second image has no keypoints: it is blank or too small.</source>
   <translation>第二张图像没有关键点：它是空白的或太小。</translation>
  </message>
  <message>
   <source>The separator must be one character, not “{text}”.</source>
   <translation>分隔符必须是一个字符，而不是“{text}”。</translation>
  </message>
  <message>
   <source>The shape to fit.</source>
   <translation>要拟合的形状。</translation>
  </message>
  <message>
   <source>The share of the points that a shape must have.</source>
   <translation>一个形状至少要占有的点的比例。</translation>
  </message>
  <message>
   <source>The side of a block, in pixels.</source>
   <translation>图块的边长，以像素计。</translation>
  </message>
  <message>
   <source>The slice's x, y or z; along a bearing, its distance from the cloud's middle.</source>
   <translation>切片的 x、y 或 z；沿方位角时为到点云中心的距离。</translation>
  </message>
  <message>
   <source>The standard deviation of the noise on the generated good points.</source>
   <translation>生成的好点上噪声的标准差。</translation>
  </message>
  <message>
   <source>The step in {lab} gives no cloud {name!r}. {reason}</source>
   <translation>{lab}中的步骤没有给出点云 {name!r}。{reason}</translation>
  </message>
  <message>
   <source>The surface has only {count:,} distinct points; repeats and strays make up the rest.</source>
   <translation>表面上只有 {count:,} 个不同的点；其余由重复点和杂点补足。</translation>
  </message>
  <message>
   <source>The table</source>
   <translation>表格</translation>
  </message>
  <message>
   <source>The training images are all alike, so there is nothing to learn.</source>
   <translation>训练图像全都相同，因此没有可学的内容。</translation>
  </message>
  <message>
   <source>The tunnel lies up to {apart:.6g} from the alignment, or past its ends.</source>
   <translation>隧道偏离设计中线或超出其端点，最远达 {apart:.6g}。</translation>
  </message>
  <message>
   <source>The values are too large to square. Rescale or standardise them.</source>
   <translation>数值太大，无法求平方。请缩放或标准化。</translation>
  </message>
  <message>
   <source>The values are too small to square. Rescale or standardise them.</source>
   <translation>数值太小，无法求平方。请缩放或标准化。</translation>
  </message>
  <message>
   <source>The way that the slice faces, clockwise from y. Auto is along the cloud.</source>
   <translation>切片的朝向，从 y 轴顺时针计。自动时沿点云的长向。</translation>
  </message>
  <message>
   <source>The weights diverged within {steps} samples. Lower the learning rate.</source>
   <translation>权重在 {steps} 个样本之内就发散了。请降低学习率。</translation>
  </message>
  <message>
   <source>The worker cannot see the folder {path}.</source>
   <translation>工作进程无法访问文件夹 {path}。</translation>
  </message>
  <message>
   <source>The {lab} lab reads image files. Give their paths.</source>
   <translation>{lab} 实验读取图像文件。请给出文件路径。</translation>
  </message>
  <message>
   <source>The {lab} lab takes at most {most} file(s), not {count}.</source>
   <translation>{lab} 实验最多接受 {most} 个文件，而不是 {count} 个。</translation>
  </message>
  <message>
   <source>The {shown} heaviest of {count} columns</source>
   <translation>{count} 列中权重最大的 {shown} 列</translation>
  </message>
  <message>
   <source>The σ of a Gaussian blur of the copy.</source>
   <translation>对副本做高斯模糊的 σ。</translation>
  </message>
  <message>
   <source>The σ of the noise added to the copy, as a share of white.</source>
   <translation>加到副本上的噪声的 σ，以白色的比例计。</translation>
  </message>
  <message>
   <source>Theil-Sen</source>
   <translation>Theil-Sen</translation>
  </message>
  <message>
   <source>Theme</source>
   <translation>主题</translation>
  </message>
  <message>
   <source>There are only {count} components here.</source>
   <translation>这里只有 {count} 个成分。</translation>
  </message>
  <message>
   <source>There are {images} images but {labels} labels.</source>
   <translation>有 {images} 张图像，却有 {labels} 个标签。</translation>
  </message>
  <message>
   <source>There are {most} people, not {count}.</source>
   <translation>共有 {most} 人，而不是 {count} 人。</translation>
  </message>
  <message>
   <source>There is no alignment, so the design is placed by best fit.</source>
   <translation>没有设计中线，设计断面按最佳拟合放置。</translation>
  </message>
  <message>
   <source>There is no display.</source>
   <translation>没有显示器。</translation>
  </message>
  <message>
   <source>There is no lab {name!r}; there are: {names}.</source>
   <translation>没有名为 {name!r} 的实验；现有：{names}。</translation>
  </message>
  <message>
   <source>There is no numeric column {name}. It has: {names}.</source>
   <translation>没有数值列 {name}。现有：{names}。</translation>
  </message>
  <message>
   <source>There is no parameter {name!r}; there are {names}.</source>
   <translation>没有参数 {name!r}；现有：{names}。</translation>
  </message>
  <message>
   <source>There is no sheet {name}. It has: {names}.</source>
   <translation>没有工作表 {name}。现有：{names}。</translation>
  </message>
  <message>
   <source>There is no such shape at that place.</source>
   <translation>该位置没有这样的形状。</translation>
  </message>
  <message>
   <source>There is no {name!r} here; there are: {names}.</source>
   <translation>这里没有 {name!r}；现有：{names}。</translation>
  </message>
  <message>
   <source>There is not enough memory for this input.</source>
   <translation>内存不足，无法处理此输入。</translation>
  </message>
  <message>
   <source>There is not enough memory for this. Nothing was lost.</source>
   <translation>内存不足，无法完成。没有丢失任何内容。</translation>
  </message>
  <message>
   <source>There is not enough memory to merge {name}. Open it alone.</source>
   <translation>内存不足，无法合并 {name}。请单独打开它。</translation>
  </message>
  <message>
   <source>There is not enough memory.</source>
   <translation>内存不足。</translation>
  </message>
  <message>
   <source>These columns of the fit are missing: {names}.</source>
   <translation>缺少拟合时使用的这些列：{names}。</translation>
  </message>
  <message>
   <source>These data have {most} components, not {count}.</source>
   <translation>这些数据有 {most} 个成分，而不是 {count} 个。</translation>
  </message>
  <message>
   <source>These faces are grey: I and Q are empty, so colour adds nothing.</source>
   <translation>这些人脸是灰度的：I 和 Q 为空，因此颜色不起作用。</translation>
  </message>
  <message>
   <source>These ratios count numbers, not bytes, and leave out PCA's basis.</source>
   <translation>这些比值按数值个数而非字节计算，且不含 PCA 的基。</translation>
  </message>
  <message>
   <source>Thickness</source>
   <translation>厚度</translation>
  </message>
  <message>
   <source>This could not be read. Change an option to try again.</source>
   <translation>无法读取。请更改选项后重试。</translation>
  </message>
  <message>
   <source>This draw</source>
   <translation>本次抽样</translation>
  </message>
  <message>
   <source>This fit needs at least {needed} points, and has {count}.</source>
   <translation>此拟合至少需要 {needed} 个点，现在只有 {count} 个。</translation>
  </message>
  <message>
   <source>This noise has a mean of −{bias:.3g}, so every honest fit is off by about that much. Zero-mean noise is under More.</source>
   <translation>这种噪声的均值为 −{bias:.3g}，因此任何如实的拟合都会偏离大约这么多。零均值噪声在“更多”中。</translation>
  </message>
  <message>
   <source>Threshold</source>
   <translation>阈值</translation>
  </message>
  <message>
   <source>Threshold: drag it</source>
   <translation>阈值：可拖动</translation>
  </message>
  <message>
   <source>Tilt</source>
   <translation>倾斜</translation>
  </message>
  <message>
   <source>Tilted cloud (synthetic)</source>
   <translation>倾斜的点群（合成）</translation>
  </message>
  <message>
   <source>Time</source>
   <translation>用时</translation>
  </message>
  <message>
   <source>Timeline</source>
   <translation>时间轴</translation>
  </message>
  <message>
   <source>Timeline as GIF</source>
   <translation>时间轴导出为 GIF</translation>
  </message>
  <message>
   <source>To</source>
   <translation>到</translation>
  </message>
  <message>
   <source>Tolerance</source>
   <translation>容差</translation>
  </message>
  <message>
   <source>Too close to call</source>
   <translation>差距太小，无法判断</translation>
  </message>
  <message>
   <source>Too far in</source>
   <translation>向内超限</translation>
  </message>
  <message>
   <source>Too far out</source>
   <translation>向外超限</translation>
  </message>
  <message>
   <source>Too few distinct matches pass the ratio test ({count}).</source>
   <translation>通过比值检验的不同匹配太少（{count} 个）。</translation>
  </message>
  <message>
   <source>Too few distinct places agree ({count}) to rule out chance.</source>
   <translation>一致的不同位置太少（{count} 个），无法排除偶然。</translation>
  </message>
  <message>
   <source>Too little data in this section</source>
   <translation>此断面数据不足</translation>
  </message>
  <message>
   <source>Top</source>
   <translation>俯视</translation>
  </message>
  <message>
   <source>Torus (synthetic)</source>
   <translation>圆环（合成）</translation>
  </message>
  <message>
   <source>Total least squares</source>
   <translation>总体最小二乘</translation>
  </message>
  <message>
   <source>Total variance</source>
   <translation>总方差</translation>
  </message>
  <message>
   <source>Training</source>
   <translation>正在训练</translation>
  </message>
  <message>
   <source>Training face</source>
   <translation>训练人脸</translation>
  </message>
  <message>
   <source>Training images</source>
   <translation>训练图像数</translation>
  </message>
  <message>
   <source>Training on {count} images a person leaves none to test; the most is {most}.</source>
   <translation>每人用 {count} 张图像训练就没有可供测试的了；最多为 {most} 张。</translation>
  </message>
  <message>
   <source>Transforming the faces</source>
   <translation>正在变换人脸</translation>
  </message>
  <message>
   <source>Transmission tower</source>
   <translation>输电塔</translation>
  </message>
  <message>
   <source>Triangle {face} uses a vertex that does not exist.</source>
   <translation>三角形 {face} 使用了不存在的顶点。</translation>
  </message>
  <message>
   <source>Triangles</source>
   <translation>三角形</translation>
  </message>
  <message>
   <source>True Homography…</source>
   <translation>真实单应矩阵…</translation>
  </message>
  <message>
   <source>True model</source>
   <translation>真实模型</translation>
  </message>
  <message>
   <source>Truth</source>
   <translation>真值</translation>
  </message>
  <message>
   <source>Try</source>
   <translation>试一试</translation>
  </message>
  <message>
   <source>Trying random splits</source>
   <translation>正在尝试随机划分</translation>
  </message>
  <message>
   <source>Trying seeds</source>
   <translation>正在尝试不同的种子</translation>
  </message>
  <message>
   <source>Tunnel</source>
   <translation>隧道</translation>
  </message>
  <message>
   <source>Tunnel (synthetic)</source>
   <translation>隧道（合成）</translation>
  </message>
  <message>
   <source>Tunnel inspection</source>
   <translation>隧道检测</translation>
  </message>
  <message>
   <source>Tunnel, 38,645 points (synthetic)</source>
   <translation>隧道，38,645 个点（合成）</translation>
  </message>
  <message>
   <source>Turn a line by hand and see the variance along it. Auto follows the first axis.</source>
   <translation>手动转动一条直线，观察沿该方向的方差。“自动”跟随第一主轴。</translation>
  </message>
  <message>
   <source>Turn the clicked point's piece of surface inside out</source>
   <translation>将所点之点所在的面片内外翻转</translation>
  </message>
  <message>
   <source>Turn to this method, with its own steps.</source>
   <translation>切换到这种方法及其自己的步骤。</translation>
  </message>
  <message>
   <source>Turns the copy anticlockwise.</source>
   <translation>逆时针旋转副本。</translation>
  </message>
  <message>
   <source>Two lines</source>
   <translation>两条直线</translation>
  </message>
  <message>
   <source>Two rings (synthetic)</source>
   <translation>两个圆环（合成）</translation>
  </message>
  <message>
   <source>Typical</source>
   <translation>典型</translation>
  </message>
  <message>
   <source>Typical profile</source>
   <translation>典型断面</translation>
  </message>
  <message>
   <source>Unclassified</source>
   <translation>未分类</translation>
  </message>
  <message>
   <source>Uncrop</source>
   <translation>取消裁剪</translation>
  </message>
  <message>
   <source>Underbreak</source>
   <translation>欠挖</translation>
  </message>
  <message>
   <source>Undo</source>
   <translation>撤销</translation>
  </message>
  <message>
   <source>Uniform, off centre</source>
   <translation>均匀，均值不为零</translation>
  </message>
  <message>
   <source>Uniform, zero mean</source>
   <translation>均匀，均值为零</translation>
  </message>
  <message>
   <source>Unit of length</source>
   <translation>长度单位</translation>
  </message>
  <message>
   <source>Unrelated photos</source>
   <translation>无关的照片</translation>
  </message>
  <message>
   <source>Up</source>
   <translation>纵轴</translation>
  </message>
  <message>
   <source>Up ({unit})</source>
   <translation>向上（{unit}）</translation>
  </message>
  <message>
   <source>Up to</source>
   <translation>至</translation>
  </message>
  <message>
   <source>Use as input</source>
   <translation>用作输入</translation>
  </message>
  <message>
   <source>Valley</source>
   <translation>谷</translation>
  </message>
  <message>
   <source>Variance</source>
   <translation>方差</translation>
  </message>
  <message>
   <source>Variance (%)</source>
   <translation>方差（%）</translation>
  </message>
  <message>
   <source>Variance along a line</source>
   <translation>沿直线的方差</translation>
  </message>
  <message>
   <source>Variance kept</source>
   <translation>保留的方差</translation>
  </message>
  <message>
   <source>Variance on PC1</source>
   <translation>PC1 上的方差</translation>
  </message>
  <message>
   <source>Variance on your line</source>
   <translation>你的直线上的方差</translation>
  </message>
  <message>
   <source>Vary</source>
   <translation>改变</translation>
  </message>
  <message>
   <source>Verdict</source>
   <translation>结论</translation>
  </message>
  <message>
   <source>View</source>
   <translation>视角</translation>
  </message>
  <message>
   <source>Viridis</source>
   <translation>Viridis 紫绿黄</translation>
  </message>
  <message>
   <source>Voxel grid</source>
   <translation>体素网格</translation>
  </message>
  <message>
   <source>Walk inside (W, A, S, D)</source>
   <translation>在内部漫游（W、A、S、D）</translation>
  </message>
  <message>
   <source>Warped image</source>
   <translation>变换后的图像</translation>
  </message>
  <message>
   <source>Water</source>
   <translation>水体</translation>
  </message>
  <message>
   <source>Wavelet</source>
   <translation>小波</translation>
  </message>
  <message>
   <source>Wavelet bands</source>
   <translation>小波子带</translation>
  </message>
  <message>
   <source>Wavelet levels</source>
   <translation>小波层数</translation>
  </message>
  <message>
   <source>Wavelet, RIQ and 2DPCA</source>
   <translation>小波、RIQ 与 2DPCA</translation>
  </message>
  <message>
   <source>Wavelet, RIQ, 2DPCA</source>
   <translation>小波、RIQ、2DPCA</translation>
  </message>
  <message>
   <source>Weak fit. {reason}</source>
   <translation>拟合不可靠。{reason}</translation>
  </message>
  <message>
   <source>Weights (mid-grey is 0)</source>
   <translation>权重（中灰为 0）</translation>
  </message>
  <message>
   <source>What 2DPCA subtracts from the training images.</source>
   <translation>2DPCA 从训练图像中减去什么。</translation>
  </message>
  <message>
   <source>What changing one step of the current method does to its rate.</source>
   <translation>改变当前方法的一个步骤对识别率有何影响。</translation>
  </message>
  <message>
   <source>What each component adds to the mean face</source>
   <translation>每个成分给平均脸添加了什么</translation>
  </message>
  <message>
   <source>What makes up a point's vector. K alone is zero all over a cylinder.</source>
   <translation>点的向量由什么组成。在圆柱面上，K 处处为零。</translation>
  </message>
  <message>
   <source>Where plain matching falls short, try again from simulated viewpoints.</source>
   <translation>普通匹配不够理想时，从模拟的视角再试一次。</translation>
  </message>
  <message>
   <source>Where the patterns that rebuild a block come from.</source>
   <translation>用来重建图块的图案从何而来。</translation>
  </message>
  <message>
   <source>Whether the three claims for RIQ 2DPCA hold on these faces.</source>
   <translation>关于 RIQ 2DPCA 的三个论断在这些人脸上是否成立。</translation>
  </message>
  <message>
   <source>Which columns are x, y and z? Choose three of: {names}.</source>
   <translation>哪几列是 x、y、z？请从以下列中选择三列：{names}。</translation>
  </message>
  <message>
   <source>Which of a person's images train.</source>
   <translation>每人的哪些图像用于训练。</translation>
  </message>
  <message>
   <source>While this is on, a click fits the plane, pipe, stem or target at that place</source>
   <translation>开启时，点击即可拟合该处的平面、管道、树干或靶球</translation>
  </message>
  <message>
   <source>Whole cloud with its errors</source>
   <translation>带误差的完整点云</translation>
  </message>
  <message>
   <source>Width</source>
   <translation>宽度</translation>
  </message>
  <message>
   <source>Wine</source>
   <translation>葡萄酒</translation>
  </message>
  <message>
   <source>Wipe</source>
   <translation>卷帘对比</translation>
  </message>
  <message>
   <source>With any tool, a right click deletes a point.</source>
   <translation>使用任何工具时，右键点击都可删除一个点。</translation>
  </message>
  <message>
   <source>With one image a person, Fisher's discriminant is plain PCA.</source>
   <translation>每人一张图像时，Fisher 判别就是普通的 PCA。</translation>
  </message>
  <message>
   <source>Withheld points left out, and kept for exports: {count:,}.</source>
   <translation>标记为剔除的点不参与计算，导出时保留：{count:,}。</translation>
  </message>
  <message>
   <source>Within</source>
   <translation>范围内</translation>
  </message>
  <message>
   <source>Within tolerance</source>
   <translation>在容差内</translation>
  </message>
  <message>
   <source>Within {tolerance} in the {share:.0%} of the lining that was measured.</source>
   <translation>已测到的 {share:.0%} 衬砌均在 {tolerance} 以内。</translation>
  </message>
  <message>
   <source>Workbench (synthetic)</source>
   <translation>工作台（合成）</translation>
  </message>
  <message>
   <source>Writing the file</source>
   <translation>正在写入文件</translation>
  </message>
  <message>
   <source>Wrong person</source>
   <translation>不同的人</translation>
  </message>
  <message>
   <source>Your line</source>
   <translation>你的直线</translation>
  </message>
  <message>
   <source>Your settings</source>
   <translation>你的设置</translation>
  </message>
  <message>
   <source>all</source>
   <translation>全部</translation>
  </message>
  <message>
   <source>and</source>
   <translation>以及</translation>
  </message>
  <message>
   <source>auto</source>
   <translation>自动</translation>
  </message>
  <message>
   <source>bulges: {count}</source>
   <translation>鼓包：{count}</translation>
  </message>
  <message>
   <source>direction must have a length.</source>
   <translation>direction 的长度不能为零。</translation>
  </message>
  <message>
   <source>distance</source>
   <translation>距离</translation>
  </message>
  <message>
   <source>faces must come from read_faces or Faces.from_arrays.</source>
   <translation>faces 必须来自 read_faces 或 Faces.from_arrays。</translation>
  </message>
  <message>
   <source>free</source>
   <translation>自由</translation>
  </message>
  <message>
   <source>header must be true or false, not “{text}”.</source>
   <translation>header 必须为 true 或 false，不能是“{text}”。</translation>
  </message>
  <message>
   <source>inner</source>
   <translation>内环</translation>
  </message>
  <message>
   <source>intrusions: {count}</source>
   <translation>侵限：{count}</translation>
  </message>
  <message>
   <source>it is larger than 256 MB</source>
   <translation>它大于 256 MB</translation>
  </message>
  <message>
   <source>its format is not “eigenscope”</source>
   <translation>它的格式不是“eigenscope”</translation>
  </message>
  <message>
   <source>levels</source>
   <translation>灰度级</translation>
  </message>
  <message>
   <source>limit {limit}</source>
   <translation>界限 {limit}</translation>
  </message>
  <message>
   <source>lining off the design: {share:.1%}</source>
   <translation>偏离设计的衬砌：{share:.1%}</translation>
  </message>
  <message>
   <source>near must be one place: x, y and z.</source>
   <translation>near 必须是一个位置：x、y 和 z。</translation>
  </message>
  <message>
   <source>no</source>
   <translation>无</translation>
  </message>
  <message>
   <source>no value</source>
   <translation>无值</translation>
  </message>
  <message>
   <source>none</source>
   <translation>无</translation>
  </message>
  <message>
   <source>nothing</source>
   <translation>无</translation>
  </message>
  <message>
   <source>off</source>
   <translation>关闭</translation>
  </message>
  <message>
   <source>off its course by {length}</source>
   <translation>偏离线路 {length}</translation>
  </message>
  <message>
   <source>ok</source>
   <translation>正常</translation>
  </message>
  <message>
   <source>other</source>
   <translation>其他</translation>
  </message>
  <message>
   <source>outer</source>
   <translation>外环</translation>
  </message>
  <message>
   <source>per day</source>
   <translation>每天</translation>
  </message>
  <message>
   <source>residuals must give one number for each of {count} rows, not {shape}.</source>
   <translation>residuals 必须为 {count} 行中的每一行给出一个数，而不是 {shape}。</translation>
  </message>
  <message>
   <source>rgb, height or any field. Auto takes rgb, else intensity, else height.</source>
   <translation>rgb、height 或任意字段。自动时依次取 rgb、强度、高度。</translation>
  </message>
  <message>
   <source>ring</source>
   <translation>环</translation>
  </message>
  <message>
   <source>ring steps: {count}</source>
   <translation>错台：{count}</translation>
  </message>
  <message>
   <source>spacing must be at least {least:.3g} in a tunnel {length:.6g} long.</source>
   <translation>在长 {length:.6g} 的隧道中，spacing 至少为 {least:.3g}。</translation>
  </message>
  <message>
   <source>src has {src} points and dst has {dst}.</source>
   <translation>src 有 {src} 个点，而 dst 有 {dst} 个。</translation>
  </message>
  <message>
   <source>test face</source>
   <translation>测试人脸</translation>
  </message>
  <message>
   <source>text must be a string. Give other data after the lab's name.</source>
   <translation>text 必须是字符串。其他数据请放在实验名称之后。</translation>
  </message>
  <message>
   <source>too little data</source>
   <translation>数据不足</translation>
  </message>
  <message>
   <source>vertices</source>
   <translation>顶点</translation>
  </message>
  <message>
   <source>x and y are angles in “{system}”, which Eigenscope cannot project to metres.</source>
   <translation>x 和 y 是“{system}”中的角度，Eigenscope 无法将其投影为米。</translation>
  </message>
  <message>
   <source>x and y are degrees, spread too widely to be projected to metres.</source>
   <translation>x 和 y 是经纬度，分布范围太大，无法投影为米。</translation>
  </message>
  <message>
   <source>x and y look like degrees, and no coordinate system says how to make them metres.</source>
   <translation>x 和 y 看起来是经纬度，但没有坐标系说明如何换算为米。</translation>
  </message>
  <message>
   <source>x and y were degrees; they are now metres in {system}.</source>
   <translation>x 和 y 原为经纬度；现已换算为 {system} 中的米。</translation>
  </message>
  <message>
   <source>x column</source>
   <translation>x 列</translation>
  </message>
  <message>
   <source>x, y and z are the columns {names}.</source>
   <translation>x、y、z 取自以下列：{names}。</translation>
  </message>
  <message>
   <source>y at 1970-01-01</source>
   <translation>1970-01-01 时的 y</translation>
  </message>
  <message>
   <source>y at the median x</source>
   <translation>x 取中位数时的 y</translation>
  </message>
  <message>
   <source>y column</source>
   <translation>y 列</translation>
  </message>
  <message>
   <source>y follows x no more than chance would have it. If both are lengths in one unit, choose perpendicular residuals.</source>
   <translation>y 随 x 的变化并不超出随机所能解释的程度。若两者是同一单位的长度，请选择垂直方向的残差。</translation>
  </message>
  <message>
   <source>yes</source>
   <translation>有</translation>
  </message>
  <message>
   <source>{blur}: only a neighbour of the levels searched</source>
   <translation>{blur}：仅作为被搜索层的相邻层</translation>
  </message>
  <message>
   <source>{blur}: {count:,} keypoints</source>
   <translation>{blur}：{count:,} 个关键点</translation>
  </message>
  <message>
   <source>{claim}: {verdict}. {evidence}</source>
   <translation>{claim}：{verdict}。{evidence}</translation>
  </message>
  <message>
   <source>{count:,} more rows are in --json and --out.</source>
   <translation>另有 {count:,} 行，见 --json 和 --out。</translation>
  </message>
  <message>
   <source>{count:,} samples</source>
   <translation>{count:,} 个样本</translation>
  </message>
  <message>
   <source>{count} dimensions</source>
   <translation>{count} 维</translation>
  </message>
  <message>
   <source>{count} distinct points are too few to tell a model from chance.</source>
   <translation>{count} 个不同的点太少，无法区分模型与偶然。</translation>
  </message>
  <message>
   <source>{count} numeric columns are needed, and it has {found}.</source>
   <translation>需要 {count} 个数值列，现在只有 {found} 个。</translation>
  </message>
  <message>
   <source>{eight:.1f}% with 8, {rate:.1f}% with {best}.</source>
   <translation>8 个成分时为 {eight:.1f}%，{best} 个时为 {rate:.1f}%。</translation>
  </message>
  <message>
   <source>{file} does not exist.</source>
   <translation>{file} 不存在。</translation>
  </message>
  <message>
   <source>{file} is not a type of file that Eigenscope opens.</source>
   <translation>{file} 不是 Eigenscope 能打开的文件类型。</translation>
  </message>
  <message>
   <source>{file} looks like {name}.</source>
   <translation>{file} 看起来像 {name}。</translation>
  </message>
  <message>
   <source>{file} needs two columns of numbers, or two that are named right and up.</source>
   <translation>{file} 需要恰好两列数字，或含名为 right 和 up 的两列。</translation>
  </message>
  <message>
   <source>{first:.1f}% with {fewest} people, {last:.1f}% with {most}.</source>
   <translation>{fewest} 人时为 {first:.1f}%，{most} 人时为 {last:.1f}%。</translation>
  </message>
  <message>
   <source>{first} and {other} are in different coordinate systems.</source>
   <translation>{first} 与 {other} 的坐标系不同。</translation>
  </message>
  <message>
   <source>{folder} holds no faces: it needs a subfolder of photos for each person, or photos with names such as ann_1.jpg.</source>
   <translation>{folder} 中没有人脸：每个人需要一个照片子文件夹，或使用 ann_1.jpg 这样的文件名。</translation>
  </message>
  <message>
   <source>{key} is missing</source>
   <translation>缺少 {key}</translation>
  </message>
  <message>
   <source>{method} (diverged)</source>
   <translation>{method}（已发散）</translation>
  </message>
  <message>
   <source>{name} has been saved by another window or program in the meantime.</source>
   <translation>{name} 在此期间已被其他窗口或程序保存。</translation>
  </message>
  <message>
   <source>{name} holds an infinity in row {row}.</source>
   <translation>{name} 的第 {row} 行含有无穷大。</translation>
  </message>
  <message>
   <source>{name} holds nearly all the variance. If the columns' units differ, standardise.</source>
   <translation>{name} 占了几乎全部方差。如果各列单位不同，请标准化。</translation>
  </message>
  <message>
   <source>{name} is converted to {unit}.</source>
   <translation>{name} 已换算为 {unit}。</translation>
  </message>
  <message>
   <source>{name} is empty.</source>
   <translation>{name} 是空的。</translation>
  </message>
  <message>
   <source>{name} is not a known coordinate system.</source>
   <translation>{name} 不是已知的坐标系。</translation>
  </message>
  <message>
   <source>{name} is not a known encoding.</source>
   <translation>{name} 不是已知的编码。</translation>
  </message>
  <message>
   <source>{name} is not a person's folder.</source>
   <translation>{name} 不是某个人的文件夹。</translation>
  </message>
  <message>
   <source>{name} is not a photo.</source>
   <translation>{name} 不是照片。</translation>
  </message>
  <message>
   <source>{name} is recognised</source>
   <translation>{name} 识别正确</translation>
  </message>
  <message>
   <source>{name} is taken for {other}</source>
   <translation>{name} 被认成了 {other}</translation>
  </message>
  <message>
   <source>{name} must be a function.</source>
   <translation>{name} 必须是函数。</translation>
  </message>
  <message>
   <source>{name} must be a number above 0, not {value!r}.</source>
   <translation>{name} 必须是大于 0 的数，而不是 {value!r}。</translation>
  </message>
  <message>
   <source>{name} must be a number, not {value!r}.</source>
   <translation>{name} 必须是数，而不是 {value!r}。</translation>
  </message>
  <message>
   <source>{name} must be a rectangular array of numbers.</source>
   <translation>{name} 必须是由数值组成的矩形数组。</translation>
  </message>
  <message>
   <source>{name} must be a whole number of at least {least}, not {value!r}.</source>
   <translation>{name} 必须是不小于 {least} 的整数，而不是 {value!r}。</translation>
  </message>
  <message>
   <source>{name} must be a whole number or a share below 1, not {value!r}.</source>
   <translation>{name} 必须是整数或小于 1 的比例，而不是 {value!r}。</translation>
  </message>
  <message>
   <source>{name} must be a whole number, not {value!r}.</source>
   <translation>{name} 必须是整数，而不是 {value!r}。</translation>
  </message>
  <message>
   <source>{name} must be at least {low:.12g}, not {value}.</source>
   <translation>{name} 至少为 {low:.12g}，而不是 {value}。</translation>
  </message>
  <message>
   <source>{name} must be at most {high:.12g}, not {value}.</source>
   <translation>{name} 至多为 {high:.12g}，而不是 {value}。</translation>
  </message>
  <message>
   <source>{name} must be at most {most:g}, not {value}.</source>
   <translation>{name} 至多为 {most:g}，而不是 {value}。</translation>
  </message>
  <message>
   <source>{name} must be from half to twice the tunnel's own, which is {built:.4g}.</source>
   <translation>{name} 必须在隧道自身尺寸（{built:.4g}）的一半到两倍之间。</translation>
  </message>
  <message>
   <source>{name} must be one of {choices}, not {value!r}.</source>
   <translation>{name} 必须是 {choices} 之一，而不是 {value!r}。</translation>
  </message>
  <message>
   <source>{name} must be one outline, in order, that does not cross itself.</source>
   <translation>{name} 必须是一条按顺序排列且不自交的轮廓。</translation>
  </message>
  <message>
   <source>{name} must be places, each as x y z, not {value!r}.</source>
   <translation>{name} 必须是若干位置，每个写作 x y z，而不是 {value!r}。</translation>
  </message>
  <message>
   <source>{name} must have shape (n, {columns}), not {shape}.</source>
   <translation>{name} 的形状必须是 (n, {columns})，而不是 {shape}。</translation>
  </message>
  <message>
   <source>{name} must have {count} columns of numbers or dates. It has: {names}.</source>
   <translation>{name} 必须有 {count} 列数字或日期。现有：{names}。</translation>
  </message>
  <message>
   <source>{name} must hold finite numbers only.</source>
   <translation>{name} 只能含有有限的数。</translation>
  </message>
  <message>
   <source>{name} must hold real numbers, not {dtype}.</source>
   <translation>{name} 必须含有实数，而不是 {dtype}。</translation>
  </message>
  <message>
   <source>{ours:.1f}% against {theirs:.1f}%.</source>
   <translation>{ours:.1f}% 对 {theirs:.1f}%。</translation>
  </message>
  <message>
   <source>{path} has been changed since Eigenscope wrote it. Move it, or choose another output folder.</source>
   <translation>{path} 在 Eigenscope 写出之后已被修改。请将其移走，或另选输出文件夹。</translation>
  </message>
  <message>
   <source>{path} has the name of a result, but is not from an earlier run here. Move it, or choose another output folder.</source>
   <translation>{path} 与某个结果文件同名，但并非此前在这里运行所得。请将其移走，或另选输出文件夹。</translation>
  </message>
  <message>
   <source>{path} is an input; choose another output folder.</source>
   <translation>{path} 是输入文件；请另选输出文件夹。</translation>
  </message>
  <message>
   <source>{path} is damaged or not a project: {reason}.</source>
   <translation>{path} 已损坏或不是项目文件：{reason}。</translation>
  </message>
  <message>
   <source>{path} is not a folder that can be written.</source>
   <translation>{path} 不是可写入的文件夹。</translation>
  </message>
  <message>
   <source>{plane} is empty: a grey face</source>
   <translation>{plane} 为空：这是灰度人脸</translation>
  </message>
  <message>
   <source>{plane} plane</source>
   <translation>{plane} 平面</translation>
  </message>
  <message>
   <source>{problem} Drawing without OpenGL.</source>
   <translation>{problem}将不使用 OpenGL 绘图。</translation>
  </message>
  <message>
   <source>{seeds} seeds, with w = {share:.2f} and s = {size}. A sample of noisy inliers can still give a poor model, which the formula does not know.</source>
   <translation>{seeds} 个种子，w = {share:.2f}，s = {size}。带噪声的内点样本仍可能给出较差的模型，而公式没有考虑这一点。</translation>
  </message>
  <message>
   <source>{share:.0%} of the lining was not measured.</source>
   <translation>有 {share:.0%} 的衬砌未测到。</translation>
  </message>
  <message>
   <source>{share:.0%} of the points lie away from this tunnel.</source>
   <translation>有 {share:.0%} 的点远离这条隧道。</translation>
  </message>
  <message>
   <source>{value!r} is not text</source>
   <translation>{value!r} 不是文本</translation>
  </message>
  <message>
   <source>{width} × {height}, {bits} bits</source>
   <translation>{width} × {height}，{bits} 位</translation>
  </message>
  <message>
   <source>±2 standard errors</source>
   <translation>±2 倍标准误</translation>
  </message>
  <message>
   <source>“{suffix}” is an unknown format.</source>
   <translation>“{suffix}”是未知格式。</translation>
  </message>
 </context>
</TS>