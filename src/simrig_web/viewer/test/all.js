import "./frames.js";
import "./markers.js";
import "./nearest_position.js";
import "./pixels.js";
import "./route.js";
import "./speedometer.js";
