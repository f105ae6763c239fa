//! A chart of 208 states, for the checks of the page and of the layout.

statemachine::state_machine! {
    pub machine World {
        events { Next, Back, Switch, Travel }
        initial Town;
        state Town { initial TownRoam; on Travel => Forest;
            state TownRoam { initial TownRoamBegin; on Switch => TownTalk;
                state TownRoamBegin { on Next => TownRoamChoose; } state TownRoamChoose { on Next => TownRoamAct; on Back => TownRoamBegin; }
                state TownRoamAct { after 2s => TownRoamEnd; } state TownRoamEnd { on Next => TownRest; } }
            state TownTalk { initial TownTalkBegin; on Switch => TownTrade;
                state TownTalkBegin { on Next => TownTalkChoose; } state TownTalkChoose { on Next => TownTalkAct; on Back => TownTalkBegin; }
                state TownTalkAct { after 2s => TownTalkEnd; } state TownTalkEnd { on Next => ForestRest; } }
            state TownTrade { initial TownTradeBegin; on Switch => TownFight;
                state TownTradeBegin { on Next => TownTradeChoose; } state TownTradeChoose { on Next => TownTradeAct; on Back => TownTradeBegin; }
                state TownTradeAct { after 2s => TownTradeEnd; } state TownTradeEnd { on Next => CaveRest; } }
            state TownFight { initial TownFightBegin; on Switch => TownRest;
                state TownFightBegin { on Next => TownFightChoose; } state TownFightChoose { on Next => TownFightAct; on Back => TownFightBegin; }
                state TownFightAct { after 2s => TownFightEnd; } state TownFightEnd { on Next => HarborRest; } }
            state TownRest { initial TownRestBegin; on Switch => TownRoam;
                state TownRestBegin { on Next => TownRestChoose; } state TownRestChoose { on Next => TownRestAct; on Back => TownRestBegin; }
                state TownRestAct { after 2s => TownRestEnd; } state TownRestEnd { on Next => CastleRest; } }
        }
        state Forest { initial ForestRoam; on Travel => Cave;
            state ForestRoam { initial ForestRoamBegin; on Switch => ForestTalk;
                state ForestRoamBegin { on Next => ForestRoamChoose; } state ForestRoamChoose { on Next => ForestRoamAct; on Back => ForestRoamBegin; }
                state ForestRoamAct { after 2s => ForestRoamEnd; } state ForestRoamEnd { on Next => ForestRest; } }
            state ForestTalk { initial ForestTalkBegin; on Switch => ForestTrade;
                state ForestTalkBegin { on Next => ForestTalkChoose; } state ForestTalkChoose { on Next => ForestTalkAct; on Back => ForestTalkBegin; }
                state ForestTalkAct { after 2s => ForestTalkEnd; } state ForestTalkEnd { on Next => CaveRest; } }
            state ForestTrade { initial ForestTradeBegin; on Switch => ForestFight;
                state ForestTradeBegin { on Next => ForestTradeChoose; } state ForestTradeChoose { on Next => ForestTradeAct; on Back => ForestTradeBegin; }
                state ForestTradeAct { after 2s => ForestTradeEnd; } state ForestTradeEnd { on Next => HarborRest; } }
            state ForestFight { initial ForestFightBegin; on Switch => ForestRest;
                state ForestFightBegin { on Next => ForestFightChoose; } state ForestFightChoose { on Next => ForestFightAct; on Back => ForestFightBegin; }
                state ForestFightAct { after 2s => ForestFightEnd; } state ForestFightEnd { on Next => CastleRest; } }
            state ForestRest { initial ForestRestBegin; on Switch => ForestRoam;
                state ForestRestBegin { on Next => ForestRestChoose; } state ForestRestChoose { on Next => ForestRestAct; on Back => ForestRestBegin; }
                state ForestRestAct { after 2s => ForestRestEnd; } state ForestRestEnd { on Next => DesertRest; } }
        }
        state Cave { initial CaveRoam; on Travel => Harbor;
            state CaveRoam { initial CaveRoamBegin; on Switch => CaveTalk;
                state CaveRoamBegin { on Next => CaveRoamChoose; } state CaveRoamChoose { on Next => CaveRoamAct; on Back => CaveRoamBegin; }
                state CaveRoamAct { after 2s => CaveRoamEnd; } state CaveRoamEnd { on Next => CaveRest; } }
            state CaveTalk { initial CaveTalkBegin; on Switch => CaveTrade;
                state CaveTalkBegin { on Next => CaveTalkChoose; } state CaveTalkChoose { on Next => CaveTalkAct; on Back => CaveTalkBegin; }
                state CaveTalkAct { after 2s => CaveTalkEnd; } state CaveTalkEnd { on Next => HarborRest; } }
            state CaveTrade { initial CaveTradeBegin; on Switch => CaveFight;
                state CaveTradeBegin { on Next => CaveTradeChoose; } state CaveTradeChoose { on Next => CaveTradeAct; on Back => CaveTradeBegin; }
                state CaveTradeAct { after 2s => CaveTradeEnd; } state CaveTradeEnd { on Next => CastleRest; } }
            state CaveFight { initial CaveFightBegin; on Switch => CaveRest;
                state CaveFightBegin { on Next => CaveFightChoose; } state CaveFightChoose { on Next => CaveFightAct; on Back => CaveFightBegin; }
                state CaveFightAct { after 2s => CaveFightEnd; } state CaveFightEnd { on Next => DesertRest; } }
            state CaveRest { initial CaveRestBegin; on Switch => CaveRoam;
                state CaveRestBegin { on Next => CaveRestChoose; } state CaveRestChoose { on Next => CaveRestAct; on Back => CaveRestBegin; }
                state CaveRestAct { after 2s => CaveRestEnd; } state CaveRestEnd { on Next => GlacierRest; } }
        }
        state Harbor { initial HarborRoam; on Travel => Castle;
            state HarborRoam { initial HarborRoamBegin; on Switch => HarborTalk;
                state HarborRoamBegin { on Next => HarborRoamChoose; } state HarborRoamChoose { on Next => HarborRoamAct; on Back => HarborRoamBegin; }
                state HarborRoamAct { after 2s => HarborRoamEnd; } state HarborRoamEnd { on Next => HarborRest; } }
            state HarborTalk { initial HarborTalkBegin; on Switch => HarborTrade;
                state HarborTalkBegin { on Next => HarborTalkChoose; } state HarborTalkChoose { on Next => HarborTalkAct; on Back => HarborTalkBegin; }
                state HarborTalkAct { after 2s => HarborTalkEnd; } state HarborTalkEnd { on Next => CastleRest; } }
            state HarborTrade { initial HarborTradeBegin; on Switch => HarborFight;
                state HarborTradeBegin { on Next => HarborTradeChoose; } state HarborTradeChoose { on Next => HarborTradeAct; on Back => HarborTradeBegin; }
                state HarborTradeAct { after 2s => HarborTradeEnd; } state HarborTradeEnd { on Next => DesertRest; } }
            state HarborFight { initial HarborFightBegin; on Switch => HarborRest;
                state HarborFightBegin { on Next => HarborFightChoose; } state HarborFightChoose { on Next => HarborFightAct; on Back => HarborFightBegin; }
                state HarborFightAct { after 2s => HarborFightEnd; } state HarborFightEnd { on Next => GlacierRest; } }
            state HarborRest { initial HarborRestBegin; on Switch => HarborRoam;
                state HarborRestBegin { on Next => HarborRestChoose; } state HarborRestChoose { on Next => HarborRestAct; on Back => HarborRestBegin; }
                state HarborRestAct { after 2s => HarborRestEnd; } state HarborRestEnd { on Next => SwampRest; } }
        }
        state Castle { initial CastleRoam; on Travel => Desert;
            state CastleRoam { initial CastleRoamBegin; on Switch => CastleTalk;
                state CastleRoamBegin { on Next => CastleRoamChoose; } state CastleRoamChoose { on Next => CastleRoamAct; on Back => CastleRoamBegin; }
                state CastleRoamAct { after 2s => CastleRoamEnd; } state CastleRoamEnd { on Next => CastleRest; } }
            state CastleTalk { initial CastleTalkBegin; on Switch => CastleTrade;
                state CastleTalkBegin { on Next => CastleTalkChoose; } state CastleTalkChoose { on Next => CastleTalkAct; on Back => CastleTalkBegin; }
                state CastleTalkAct { after 2s => CastleTalkEnd; } state CastleTalkEnd { on Next => DesertRest; } }
            state CastleTrade { initial CastleTradeBegin; on Switch => CastleFight;
                state CastleTradeBegin { on Next => CastleTradeChoose; } state CastleTradeChoose { on Next => CastleTradeAct; on Back => CastleTradeBegin; }
                state CastleTradeAct { after 2s => CastleTradeEnd; } state CastleTradeEnd { on Next => GlacierRest; } }
            state CastleFight { initial CastleFightBegin; on Switch => CastleRest;
                state CastleFightBegin { on Next => CastleFightChoose; } state CastleFightChoose { on Next => CastleFightAct; on Back => CastleFightBegin; }
                state CastleFightAct { after 2s => CastleFightEnd; } state CastleFightEnd { on Next => SwampRest; } }
            state CastleRest { initial CastleRestBegin; on Switch => CastleRoam;
                state CastleRestBegin { on Next => CastleRestChoose; } state CastleRestChoose { on Next => CastleRestAct; on Back => CastleRestBegin; }
                state CastleRestAct { after 2s => CastleRestEnd; } state CastleRestEnd { on Next => TownRest; } }
        }
        state Desert { initial DesertRoam; on Travel => Glacier;
            state DesertRoam { initial DesertRoamBegin; on Switch => DesertTalk;
                state DesertRoamBegin { on Next => DesertRoamChoose; } state DesertRoamChoose { on Next => DesertRoamAct; on Back => DesertRoamBegin; }
                state DesertRoamAct { after 2s => DesertRoamEnd; } state DesertRoamEnd { on Next => DesertRest; } }
            state DesertTalk { initial DesertTalkBegin; on Switch => DesertTrade;
                state DesertTalkBegin { on Next => DesertTalkChoose; } state DesertTalkChoose { on Next => DesertTalkAct; on Back => DesertTalkBegin; }
                state DesertTalkAct { after 2s => DesertTalkEnd; } state DesertTalkEnd { on Next => GlacierRest; } }
            state DesertTrade { initial DesertTradeBegin; on Switch => DesertFight;
                state DesertTradeBegin { on Next => DesertTradeChoose; } state DesertTradeChoose { on Next => DesertTradeAct; on Back => DesertTradeBegin; }
                state DesertTradeAct { after 2s => DesertTradeEnd; } state DesertTradeEnd { on Next => SwampRest; } }
            state DesertFight { initial DesertFightBegin; on Switch => DesertRest;
                state DesertFightBegin { on Next => DesertFightChoose; } state DesertFightChoose { on Next => DesertFightAct; on Back => DesertFightBegin; }
                state DesertFightAct { after 2s => DesertFightEnd; } state DesertFightEnd { on Next => TownRest; } }
            state DesertRest { initial DesertRestBegin; on Switch => DesertRoam;
                state DesertRestBegin { on Next => DesertRestChoose; } state DesertRestChoose { on Next => DesertRestAct; on Back => DesertRestBegin; }
                state DesertRestAct { after 2s => DesertRestEnd; } state DesertRestEnd { on Next => ForestRest; } }
        }
        state Glacier { initial GlacierRoam; on Travel => Swamp;
            state GlacierRoam { initial GlacierRoamBegin; on Switch => GlacierTalk;
                state GlacierRoamBegin { on Next => GlacierRoamChoose; } state GlacierRoamChoose { on Next => GlacierRoamAct; on Back => GlacierRoamBegin; }
                state GlacierRoamAct { after 2s => GlacierRoamEnd; } state GlacierRoamEnd { on Next => GlacierRest; } }
            state GlacierTalk { initial GlacierTalkBegin; on Switch => GlacierTrade;
                state GlacierTalkBegin { on Next => GlacierTalkChoose; } state GlacierTalkChoose { on Next => GlacierTalkAct; on Back => GlacierTalkBegin; }
                state GlacierTalkAct { after 2s => GlacierTalkEnd; } state GlacierTalkEnd { on Next => SwampRest; } }
            state GlacierTrade { initial GlacierTradeBegin; on Switch => GlacierFight;
                state GlacierTradeBegin { on Next => GlacierTradeChoose; } state GlacierTradeChoose { on Next => GlacierTradeAct; on Back => GlacierTradeBegin; }
                state GlacierTradeAct { after 2s => GlacierTradeEnd; } state GlacierTradeEnd { on Next => TownRest; } }
            state GlacierFight { initial GlacierFightBegin; on Switch => GlacierRest;
                state GlacierFightBegin { on Next => GlacierFightChoose; } state GlacierFightChoose { on Next => GlacierFightAct; on Back => GlacierFightBegin; }
                state GlacierFightAct { after 2s => GlacierFightEnd; } state GlacierFightEnd { on Next => ForestRest; } }
            state GlacierRest { initial GlacierRestBegin; on Switch => GlacierRoam;
                state GlacierRestBegin { on Next => GlacierRestChoose; } state GlacierRestChoose { on Next => GlacierRestAct; on Back => GlacierRestBegin; }
                state GlacierRestAct { after 2s => GlacierRestEnd; } state GlacierRestEnd { on Next => CaveRest; } }
        }
        state Swamp { initial SwampRoam; on Travel => Town;
            state SwampRoam { initial SwampRoamBegin; on Switch => SwampTalk;
                state SwampRoamBegin { on Next => SwampRoamChoose; } state SwampRoamChoose { on Next => SwampRoamAct; on Back => SwampRoamBegin; }
                state SwampRoamAct { after 2s => SwampRoamEnd; } state SwampRoamEnd { on Next => SwampRest; } }
            state SwampTalk { initial SwampTalkBegin; on Switch => SwampTrade;
                state SwampTalkBegin { on Next => SwampTalkChoose; } state SwampTalkChoose { on Next => SwampTalkAct; on Back => SwampTalkBegin; }
                state SwampTalkAct { after 2s => SwampTalkEnd; } state SwampTalkEnd { on Next => TownRest; } }
            state SwampTrade { initial SwampTradeBegin; on Switch => SwampFight;
                state SwampTradeBegin { on Next => SwampTradeChoose; } state SwampTradeChoose { on Next => SwampTradeAct; on Back => SwampTradeBegin; }
                state SwampTradeAct { after 2s => SwampTradeEnd; } state SwampTradeEnd { on Next => ForestRest; } }
            state SwampFight { initial SwampFightBegin; on Switch => SwampRest;
                state SwampFightBegin { on Next => SwampFightChoose; } state SwampFightChoose { on Next => SwampFightAct; on Back => SwampFightBegin; }
                state SwampFightAct { after 2s => SwampFightEnd; } state SwampFightEnd { on Next => CaveRest; } }
            state SwampRest { initial SwampRestBegin; on Switch => SwampRoam;
                state SwampRestBegin { on Next => SwampRestChoose; } state SwampRestChoose { on Next => SwampRestAct; on Back => SwampRestBegin; }
                state SwampRestAct { after 2s => SwampRestEnd; } state SwampRestEnd { on Next => HarborRest; } }
        }
    }
}
