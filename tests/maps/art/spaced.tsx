<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="spaced" tilewidth="16" tileheight="16" spacing="2" margin="3" tilecount="6" columns="3">
 <image source="spaced.png" width="58" height="40"/>
 <tile id="0" type="wall">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1">
  <properties>
   <property name="damage" type="int" value="3"/>
   <property name="oneway" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2" type="chest">
  <properties>
   <property name="gold" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="3" duration="100"/>
   <frame tileid="4" duration="100"/>
  </animation>
 </tile>
</tileset>
