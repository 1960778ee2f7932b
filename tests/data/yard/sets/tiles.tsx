<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="8" tileheight="8" spacing="1" margin="1" tilecount="8" columns="4">
 <image source="tiles.png" trans="ff00ff" width="37" height="19"/>
 <tile id="1">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="8" height="8"/></objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index"><object id="1" x="0" y="8"><polygon points="0,0 8,-8 8,0"/></object></objectgroup>
 </tile>
 <tile id="3" type="water"/>
 <tile id="4">
  <properties><property name="ladder" type="bool" value="true"/></properties>
 </tile>
 <tile id="6">
  <animation><frame tileid="6" duration="100"/><frame tileid="7" duration="300"/></animation>
 </tile>
</tileset>
