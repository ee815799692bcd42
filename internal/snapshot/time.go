package snapshot

import "time"

// putTime writes an instant and its zone. The clock's monotonic reading means nothing to another process.
func (s *section) putTime(t time.Time) {
	_, offset := t.Zone()
	s.put(uint64(t.Unix()))
	s.putInt(t.Nanosecond())
	s.putInt(offset)
	s.putText(t.Location().String())
}

// getTime reads what putTime wrote. It prefers the zone of the value that it replaces.
func (s *section) getTime(replaced time.Time) time.Time {
	t := time.Unix(int64(s.get()), int64(s.get()))
	offset, name := int(s.get()), s.getText()
	zone := replaced.Location()
	if zone.String() != name {
		zone, _ = time.LoadLocation(name)
	}
	if zone != nil && zone.String() == name {
		if _, has := t.In(zone).Zone(); has == offset {
			return t.In(zone)
		}
	}
	return t.In(time.FixedZone(name, offset))
}
