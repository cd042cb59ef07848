<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="terrain" tilewidth="32" tileheight="32" tilecount="4" columns="4">
 <image source="tiles.png" width="128" height="32"/>
 <tile id="0" type="Plain"/>
 <tile id="1" type="forest"/>
 <tile id="2">
  <properties>
   <property name="terrain" value="Deep Water"/>
  </properties>
 </tile>
</tileset>
