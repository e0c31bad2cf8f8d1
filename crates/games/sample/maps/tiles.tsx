<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="40" columns="8">
 <image source="tiles.png" width="128" height="80"/>
 <tile id="0" type="grass">
  <properties>
   <property name="background" type="color" value="#ff2f4a2c"/>
   <property name="color" type="color" value="#ff5d8a4e"/>
   <property name="glyph" value="  "/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="1" type="tuft">
  <properties>
   <property name="background" type="color" value="#ff2f4a2c"/>
   <property name="color" type="color" value="#ff5d8a4e"/>
   <property name="glyph" value=" &quot;"/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="2" type="flowers">
  <properties>
   <property name="background" type="color" value="#ff2f4a2c"/>
   <property name="color" type="color" value="#ffe8c8e0"/>
   <property name="glyph" value="* "/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="3" type="cobbles">
  <properties>
   <property name="background" type="color" value="#ff46464a"/>
   <property name="color" type="color" value="#ff66666c"/>
   <property name="glyph" value="  "/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="4" type="sand">
  <properties>
   <property name="background" type="color" value="#ff8a7a52"/>
   <property name="color" type="color" value="#ffa8986c"/>
   <property name="glyph" value=" ."/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="5" type="pier">
  <properties>
   <property name="background" type="color" value="#ff4a3626"/>
   <property name="color" type="color" value="#ff7a5a3a"/>
   <property name="glyph" value="=="/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="6" type="floor">
  <properties>
   <property name="background" type="color" value="#ff4a3626"/>
   <property name="color" type="color" value="#ff5a4430"/>
   <property name="glyph" value="  "/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="7" type="cave">
  <properties>
   <property name="background" type="color" value="#ff26262e"/>
   <property name="color" type="color" value="#ff44444f"/>
   <property name="glyph" value=" ."/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="8" type="mud">
  <properties>
   <property name="background" type="color" value="#ff3a3622"/>
   <property name="color" type="color" value="#ff55502f"/>
   <property name="glyph" value=" ."/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="9" type="water">
  <properties>
   <property name="background" type="color" value="#ff16324f"/>
   <property name="color" type="color" value="#ff2c5a84"/>
   <property name="glyph" value="~ "/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="10" type="waves">
  <properties>
   <property name="background" type="color" value="#ff16324f"/>
   <property name="color" type="color" value="#ff7fb8e8"/>
   <property name="glyph" value="≈ "/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="11" type="wall">
  <properties>
   <property name="background" type="color" value="#ff5c574e"/>
   <property name="color" type="color" value="#ff9a9488"/>
   <property name="glyph" value="▒▒"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="12" type="roof">
  <properties>
   <property name="background" type="color" value="#ff7a3626"/>
   <property name="color" type="color" value="#ffa8503a"/>
   <property name="glyph" value="▚▚"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="13" type="rock">
  <properties>
   <property name="background" type="color" value="#ff3a3a44"/>
   <property name="color" type="color" value="#ff5a5a66"/>
   <property name="glyph" value="▓▓"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="14" type="tree">
  <properties>
   <property name="background" type="color" value="#ff1f3a1e"/>
   <property name="color" type="color" value="#ff58a04c"/>
   <property name="glyph" value="♣♣"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="15" type="reeds">
  <properties>
   <property name="background" type="color" value="#ff2c3a22"/>
   <property name="color" type="color" value="#ff9aa04a"/>
   <property name="glyph" value="╽╽"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="16" type="door">
  <properties>
   <property name="background" type="color" value="#ff2a1c10"/>
   <property name="color" type="color" value="#ffd8a860"/>
   <property name="glyph" value="▐▌"/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="17" type="stairs">
  <properties>
   <property name="background" type="color" value="#ff303038"/>
   <property name="color" type="color" value="#ffd0d0d0"/>
   <property name="glyph" value="≡≡"/>
   <property name="ground" value="open"/>
  </properties>
 </tile>
 <tile id="18" type="ledge">
  <properties>
   <property name="background" type="color" value="#ff2f4a2c"/>
   <property name="color" type="color" value="#ffb0a070"/>
   <property name="glyph" value="▾▾"/>
   <property name="ground" value="ledge south"/>
  </properties>
 </tile>
 <tile id="19" type="table">
  <properties>
   <property name="background" type="color" value="#ff4a3626"/>
   <property name="color" type="color" value="#ffc09058"/>
   <property name="glyph" value="╥╥"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="20" type="bed">
  <properties>
   <property name="background" type="color" value="#ff4a3626"/>
   <property name="color" type="color" value="#ffc8c8e0"/>
   <property name="glyph" value="▄▄"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="21" type="hearth">
  <properties>
   <property name="background" type="color" value="#ff401808"/>
   <property name="color" type="color" value="#ffff9030"/>
   <property name="glyph" value="^^"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="22" type="books">
  <properties>
   <property name="background" type="color" value="#ff4a3626"/>
   <property name="color" type="color" value="#ffc8a060"/>
   <property name="glyph" value="▥▥"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="23" type="sign">
  <properties>
   <property name="background" type="color" value="#ff2f4a2c"/>
   <property name="color" type="color" value="#ffe0c080"/>
   <property name="glyph" value="╤ "/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="24" type="well">
  <properties>
   <property name="background" type="color" value="#ff46464a"/>
   <property name="color" type="color" value="#ffa8c8e8"/>
   <property name="glyph" value="()"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="25" type="grave">
  <properties>
   <property name="background" type="color" value="#ff2f4a2c"/>
   <property name="color" type="color" value="#ffc0c0c0"/>
   <property name="glyph" value="† "/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="26" type="barrel">
  <properties>
   <property name="background" type="color" value="#ff4a3626"/>
   <property name="color" type="color" value="#ffe0a860"/>
   <property name="container" value="Barrel"/>
   <property name="glyph" value="()"/>
  </properties>
 </tile>
 <tile id="27" type="chest">
  <properties>
   <property name="background" type="color" value="#ff26262e"/>
   <property name="color" type="color" value="#ffffd040"/>
   <property name="container" value="Chest"/>
   <property name="glyph" value="[]"/>
  </properties>
 </tile>
 <tile id="28" type="stump">
  <properties>
   <property name="background" type="color" value="#ff2f4a2c"/>
   <property name="color" type="color" value="#ffc09058"/>
   <property name="container" value="Stump"/>
   <property name="glyph" value="◎ "/>
  </properties>
 </tile>
 <tile id="29" type="sluice">
  <properties>
   <property name="background" type="color" value="#ff26262e"/>
   <property name="color" type="color" value="#ffe0b060"/>
   <property name="glyph" value="╪╪"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="30" type="lamp">
  <properties>
   <property name="background" type="color" value="#ff26262e"/>
   <property name="color" type="color" value="#ffa0a8b8"/>
   <property name="glyph" value="◇◇"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="31" type="lit_lamp">
  <properties>
   <property name="background" type="color" value="#ffe8b820"/>
   <property name="color" type="color" value="#ffffffff"/>
   <property name="glyph" value="☼☼"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
 <tile id="32" type="boat">
  <properties>
   <property name="background" type="color" value="#ff16324f"/>
   <property name="color" type="color" value="#ffb08050"/>
   <property name="glyph" value="▀▀"/>
   <property name="ground" value="wall"/>
  </properties>
 </tile>
</tileset>
