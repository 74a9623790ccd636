<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-x4k-cartridge">
    <comment>x4k cartridge</comment>
    <icon name="x4k"/>
    <glob pattern="*.x4k"/>
    <magic>
      <match type="string" offset="0" value="X4K\032CART"/>
    </magic>
  </mime-type>
</mime-info>
